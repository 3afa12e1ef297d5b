"""What a row of `generators` is, in words."""

from mediadialog.generation.config import GeneratorConfig

_NETWORKS = {"memnet": "A memory network", "rezero": "A ReZero encoder-decoder"}
_LAYOUTS = {"script": "as a plain script", "emnlp": "in the EMNLP layout", "arxiv": "in the arXiv layout"}
_SOURCES = {
    "retrieved": "retrieved for the opening turns",
    "retrieved-oracle": "retrieved for the whole dialog",
    "own-story": "of the dialog's own story",
    "unrelated": "drawn at random",
}


def describe_links(links: str) -> str:
    return _SOURCES.get(links) or f"chosen by the linker “{links.removeprefix('linked/')}”"


def describe_row(config: GeneratorConfig) -> str:
    network = _NETWORKS.get(config.model) or config.base.rstrip("/").rpartition("/")[2]
    history = f"the last {config.history}{' turns' if isinstance(config.history, int) else ''}"
    reads = f"reads {'the dialog so far' if config.history == 'dialog' else history} {_LAYOUTS[config.layout]}"
    if config.links != "none":
        reads += f", after {config.grounding} {describe_links(config.links)}"
    if not config.epochs:
        return f"{network}, untuned, {reads}."
    extras = {
        "segment embeddings": config.segments,
        "host embeddings": config.speakers,
        "a loss on guests' turns": config.guest_loss,
        "requests for kinds of question": config.requests,
        "the pattern loss": config.pattern_weight,
        "the question-type loss": config.types_weight,
    }
    *others, last = [name for name, used in extras.items() if used] or ["the dialog loss alone"]
    return f"{network} {reads}. Tuned with {', '.join(others)}{' and ' if others else ''}{last}."
