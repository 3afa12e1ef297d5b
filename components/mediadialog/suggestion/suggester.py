"""Plan, write, check: next questions from an instruction-tuned model."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from mediadialog.corpus.records import Episode
from mediadialog.discourse.labeller import Labeller
from mediadialog.generation.kinds import QuestionKind
from mediadialog.suggestion.candidates import Pool
from mediadialog.suggestion.planning import points_for
from mediadialog.suggestion.prompts import prompt_for
from mediadialog.suggestion.records import Source, Suggestion, Writer
from mediadialog.suggestion.scene import scene_of

# A small first round, so that the host has something to ask while the rest is written.
_FIRST_POINTS, _LATER_POINTS, _SPARE_ROUNDS = 2, 4, 2
# What is asked for where the user has no wish. Most good questions are open ones.
_MIX: Sequence[QuestionKind] = (
    {"polar": False, "subjective": False, "combative": False},
    {"polar": False, "subjective": True, "combative": False},
    {"polar": True},
    {"polar": False},
)


def suggestions_for(
    episode: Episode,
    sources: Sequence[Source],
    writer: Writer,
    labeller: Labeller,
    kind: QuestionKind,
    wanted: int,
    seed: int,
) -> Iterator[Suggestion]:
    """Each as soon as it is ready. Only when too few are of the kind do others follow."""
    pool, points = Pool(episode, kind, labeller), points_for(episode, sources, labeller)
    scene, mix = scene_of(episode.turns), (kind or mixed for mixed in cycle(_MIX))
    in_turn = (point for point in cycle(points[: wanted + 1]) for _ in range(writer.drafts_a_point))
    sizes = [_FIRST_POINTS, *[_LATER_POINTS] * (wanted // 4 + _SPARE_ROUNDS)] if points else []
    for number, size in enumerate(sizes):
        batch, draw = list(islice(in_turn, size * writer.drafts_a_point)), seed * 100 + number
        prompts = [prompt_for(scene, point, next(mix), draw + row) for row, point in enumerate(batch)]
        pool.add(writer.write(prompts, draw), batch)
        while len(pool.taken) < min(wanted, 1 + 4 * number) and (suggestion := pool.take()):
            yield suggestion
        if len(pool.taken) == wanted:
            return
    while len(pool.taken) < wanted and (suggestion := pool.take() or pool.take(as_requested=False)):
        yield suggestion
