"""`mediadialog example`: what a generator is given."""

from pathlib import Path

from mediadialog.corpus.store import read_episodes
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.encoding import Encoder
from mediadialog.generation.generator import frequent_hosts
from mediadialog.generation.inspection import describe_sequence
from mediadialog.generation.kinds import read_question_types
from mediadialog.parameters import load_parameters, row_of
from mediadialog.retrieval.links import read_links
from mediadialog.training.pretrained import load_tokenizer
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace


def example(
    generator: str | None = None, *, episode: str | None = None, number: int = 1, workspace: Path | str | None = None
) -> str:
    """One encoded sequence as text, with its segments and loss mask.

    Args:
        generator: A row of `generators` in params.yaml. By default, the last.
        episode: The dialog. By default, the first in the training split.
        number: Which of the dialog's sequences, from 1.
        workspace: By default, the one around the current folder.
    """
    found = Workspace.find(workspace)
    rows = load_parameters(found).generators
    config = row_of(rows, generator or list(rows)[-1], "generators")
    episodes = list(read_episodes(found.data / "split"))
    training = [candidate for candidate in episodes if candidate.split == "train"]
    chosen = [candidate for candidate in episodes if candidate.id == episode] if episode else training[:1]
    if not chosen:
        raise InputError(f"No dialog in the split has the id '{episode}'. One that does is '{episodes[0].id}'.")
    encoder = Encoder(load_tokenizer(config.base), config, frequent_hosts(make_dialogs(training, {}, config)))
    links = read_links(found.data / config.links).by_episode
    types = read_question_types(found.data / config.labels)
    encoded = encoder.encode(make_dialogs(chosen, links, config, types, training=chosen[0].split == "train"))
    if not 1 <= number <= len(encoded.sequences):
        raise InputError(f"Dialog {chosen[0].id} has sequences 1 to {len(encoded.sequences)}, and no {number}.")
    heading = f"Dialog {chosen[0].id} ({chosen[0].split}), sequence {number} of {len(encoded.sequences)}"
    return f"{heading}\n{describe_sequence(encoder, encoded, number - 1)}"
