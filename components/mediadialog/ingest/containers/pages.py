"""Web pages from any site."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mediadialog.ingest.containers.document import Document
from mediadialog.ingest.readers.files import File

_NOT_CONTENT = "script, style, noscript, template, svg, iframe, button, select, figure, nav, aside, footer, [hidden]"
_SURROUNDINGS = re.compile(
    r"(?:^|[-_ ])(?:comments?|related|share|social|sidebar|newsletter|cookies?|promo|footer|menu|ads?|cta|"
    r"subscri(?:be|ption)[-_](?:widget|form|box))(?:$|[-_ ])",
    re.I,
)
_BLOCKS = "p, div, li, tr, dt, dd, section, article, header, blockquote, pre, cite, time, h1, h2, h3, h4, h5, h6"
_FIELDS = {
    "title": ("meta[property='og:title']",),
    "date": (
        "meta[property='article:published_time']",
        "meta[name=date]",
        "[itemprop=datePublished]",
        "time[datetime]",
    ),
    "url": ("link[rel=canonical]", "meta[property='og:url']"),
}
# Private characters hold the breaks while the source's own line ends, which mean nothing, are collapsed.
_ROW, _CELL = "\ue000", "\ue001"


def read_page(file: File) -> Document:
    markup = file.text()
    tree = LexborHTMLParser(markup)
    fields = {name: value for name, selectors in _FIELDS.items() if (value := _first_value(tree, selectors))}
    if "date" not in fields and (published := re.search(r'"datePublished"\s*:\s*"([^"]+)"', markup)):
        fields["date"] = published[1]
    if title := tree.css_first("h1") or tree.css_first("title"):
        fields.setdefault("title", title.text())
    paragraphs = ((node.text().split(), node.parent) for node in tree.css("p > b:only-child, p > strong:only-child"))
    bold = frozenset(" ".join(words) for words, parent in paragraphs if parent and words == parent.text().split())
    return Document(_text(tree), fields, bold)


def markup_text(markup: str) -> str:
    return _text(LexborHTMLParser(markup))


def _first_value(tree: LexborHTMLParser, selectors: tuple[str, ...]) -> str | None:
    found = (node.attributes for selector in selectors for node in tree.css(selector)[:1])
    values = (attributes.get(name) or "" for attributes in found for name in ("content", "href", "datetime"))
    # <time> also gives a recording's length, or a place in it.
    return next((value for value in values if value and not re.match(r"PT?\d|\d+:\d", value)), None)


def _text(tree: LexborHTMLParser) -> str:
    body = tree.body
    if body is None:
        return ""
    for node in reversed(body.css(_NOT_CONTENT)):
        node.decompose()
    length = len(body.text())
    for node in reversed([node for node in body.css("[class], [id]") if _is_surroundings(node, length)]):
        node.decompose()
    for node in body.css("pre"):
        node.replace_with(_ROW + node.text().replace("\n", _ROW) + _ROW)
    for node in body.css("br"):
        node.replace_with(_ROW)
    for node in body.css("b:first-child, strong:first-child"):  # perhaps a name, which then ends here
        if not (node.prev and node.prev.text().strip()) and node.next and node.next.text()[:1].isspace():
            node.insert_after(_CELL)
    for node in body.css("td, th"):
        node.insert_after(_CELL)
    for node in body.css(_BLOCKS):
        level = int(heading[1]) if (heading := re.fullmatch(r"h(\d)", node.tag or "")) else 0
        node.insert_before(f"{_ROW}{'#' * level} ")
        node.insert_after(_ROW)
    return " ".join(body.text().split()).replace(_ROW, "\n").replace(_CELL, "\t")


def _is_surroundings(node: LexborNode, page_length: int) -> bool:
    """A wrapper round the whole page may be classed `has-sidebar`, so size counts too."""
    names = f"{node.attributes.get('class') or ''} {node.attributes.get('id') or ''}"
    return node.tag != "body" and bool(_SURROUNDINGS.search(names)) and len(node.text()) < page_length / 2
