"""XML: a transcript in one element with its fields beside it, or an element for each turn."""

import re
from collections import Counter

from lxml import etree
from lxml.etree import _Element as Element

from mediadialog.ingest.containers.document import Document
from mediadialog.ingest.containers.pages import markup_text
from mediadialog.ingest.readers.files import File
from mediadialog.workspace.errors import InputError

_SPEAKER = ("speaker", "speakername", "who", "spk")
_MARKUP = re.compile(r"<(?:p|br|div)\b", re.I)
_LONGEST_FIELD = 500


def read_xml(file: File) -> Document:
    # Entities are left unresolved, so that a file cannot read others or swell.
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True, encoding=file.encoding
    )
    try:
        root = etree.fromstring(file.bytes(), parser)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise InputError(f"{file.name} is truncated or not well-formed XML ({error}). Export it again.") from None
    elements = list(root.iter(etree.Element))
    tags = Counter(map(_tag, elements))
    single = [element for element in elements if tags[_tag(element)] == 1 and not len(element)]
    turns = [turn for element in elements if (turn := _turn(element))]
    body = None
    if len(turns) > 1:
        text = "\n".join(turns)
    else:
        body = max(elements, key=lambda element: _own_length(element, tags))
        text = _content(body)
    values = ((_tag(element), " ".join((element.text or "").split())) for element in single if element is not body)
    fields = {**root.attrib, **{name: value for name, value in values if 0 < len(value) <= _LONGEST_FIELD}}
    return Document(text, {etree.QName(name).localname: value for name, value in fields.items()})


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _turn(element: Element) -> str | None:
    """`<u who="Ann">` and `<sp><speaker>Ann</speaker>`, as a labelled row."""
    name = next((value for key, value in element.attrib.items() if key.lower() in _SPEAKER), None)
    children = list(element.iterchildren(etree.Element))
    named = next((child for child in children if _tag(child).lower() in _SPEAKER), None)
    if named is not None:
        name = "".join(named.itertext())
    if not name:
        return None
    if (element.text or "").strip() or any((child.tail or "").strip() for child in children):
        speech = "".join(element.itertext()).replace(name if named is not None else "", "", 1)
    else:  # beside the speech there may be times and ids
        parts = ["".join(child.itertext()) for child in children if child is not named]
        speech = " ".join(part for part in parts if not re.fullmatch(r"[\d\s:.,-]*", part))
    return " ".join(f"{name.strip().strip('#:.')}: {speech}".split())


def _own_length(element: Element, tags: Counter[str]) -> int:
    """The text directly in an element, and in its repeated children, which are its paragraphs."""
    paragraphs = (child for child in element.iterchildren(etree.Element) if tags[_tag(child)] > 1)
    return len((element.text or "").strip()) + sum(
        len(text.strip()) for child in paragraphs for text in child.itertext()
    )


def _content(body: Element) -> str:
    if not len(body):
        text = body.text or ""
        return markup_text(text) if _MARKUP.search(text) else text
    children = body.iterchildren(etree.Element)
    return "\n".join([body.text or "", *(" ".join("".join(c.itertext()).split()) + (c.tail or "") for c in children)])
