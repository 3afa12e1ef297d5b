"""Front matter, and Markdown's markup within speech."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from mediadialog.ingest.containers.document import Document

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_MARKUP = re.compile(r"[*_`\\]|\]\(")
_TIME = r"\d{1,3}(?::\d\d){1,2}"
_DRESSED_TIME = re.compile(rf"\[{{1,2}}({_TIME})\]{{1,2}}\([^()\s]{{1,300}}\)|(?<!\S)([*_]{{1,2}})({_TIME})\2")
_MOST_ITEMS = 5


def split_front_matter(text: str) -> Document:
    block = _FRONT_MATTER.match(text)
    if not block:
        return Document(text)
    import yaml

    try:
        entries = yaml.load(block[1], yaml.BaseLoader)  # which leaves every value as text
    except (yaml.YAMLError, RecursionError):
        return Document(text)
    # Speech between two rules is YAML too, but its keys are names.
    if not isinstance(entries, dict) or not any(key.islower() for key in entries):
        return Document(text)
    fields = {key: value for key, entry in entries.items() if (value := _flat(entry))}
    return Document(text[block.end() :], fields)


def _flat(entry: object) -> str:
    if isinstance(entry, list) and len(entry) <= _MOST_ITEMS and all(isinstance(item, str) for item in entry):
        return "; ".join(entry)
    return entry if isinstance(entry, str) else ""


def with_plain_times(text: str) -> str:
    """A time may be escaped, linked or in italics. The layout looks for it in square brackets."""
    return _DRESSED_TIME.sub(lambda time: f"[{time[1] or time[3]}]", text.replace("\\[", "[").replace("\\]", "]"))


def without_markdown(text: str) -> str:
    """Emphasis and the addresses of links are not speech, and a ? in an address would count as a question."""
    if not _MARKUP.search(text):
        return text
    return "".join(token.content for token in _parser()(text)[0].children or ())


@cache
def _parser() -> Callable[[str], Any]:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "link", "escape", "backticks"]).parseInline
