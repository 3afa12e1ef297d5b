"""Bytes to text, which is refused where it would come out garbled."""

import re

from bs4.dammit import UnicodeDammit

from mediadialog.workspace.errors import InputError

# Letters in UTF-8, or whole words in another alphabet, neither of which Windows-1252 text has.
_NOT_WESTERN = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|[\xc0-\xff][\xa1-\xff]{5}")


def decoded(content: bytes, name: str, given: str | None) -> tuple[str, str]:
    """The text, with its line ends as \\n, and its encoding."""
    text: str | None
    if not content:
        return "", "utf-8"
    if given:
        text, encoding = content.decode(given, "replace").removeprefix("\ufeff"), given
    else:
        dammit = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        text, encoding = dammit.unicode_markup, dammit.original_encoding or "utf-8"
    if text is None or "\0" in text[:4096]:
        raise InputError(f"{name} is binary or in an unknown encoding. Export it as UTF-8 text.")
    if not (given or encoding.startswith("utf")) and (odd := _NOT_WESTERN.search(content)):
        line = content.count(b"\n", 0, odd.start()) + 1
        raise InputError(
            f"{name} would come out garbled, as at line {line}: it is neither UTF-8 throughout nor "
            "Windows-1252. Save it as UTF-8, or give --encoding, which is utf-8 if a few bytes are stray."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding
