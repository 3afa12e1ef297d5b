"""A page's headings, paragraphs and tables as Markdown, so that the docs and the report cannot disagree."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_SPECIAL = re.compile(r"[\\`*_\[\]<>|]")


def as_markdown(html: str) -> str:
    page = LexborHTMLParser(html)
    for small_print in page.css(".interval, small"):
        small_print.replace_with(f" ({small_print.text().strip()})")
    return "\n\n".join(map(_block, page.css("h2, h3, p, table"))) + "\n"


def _block(node: LexborNode) -> str:
    if node.tag != "table":
        return {"h2": "## ", "h3": "### "}.get(node.tag or "", "") + _text(node)
    headings, *rows = ([_text(cell) for cell in row.css("th, td")] for row in node.css("tr"))
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def _text(node: LexborNode) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(node.text().split()))
