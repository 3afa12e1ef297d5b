"""A container's content."""

from collections.abc import Mapping
from typing import NamedTuple


class Document(NamedTuple):
    """In `text`, a form feed ends a page, a tab ends a cell, and a heading opens with #, as in Markdown.

    `bold` holds the paragraphs that are wholly in bold.
    """

    text: str
    fields: Mapping[str, str] = {}
    bold: frozenset[str] = frozenset()
