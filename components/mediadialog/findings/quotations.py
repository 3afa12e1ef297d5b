"""Examples drawn at random, and not the clearest, so that they show the labeller's errors too."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from mediadialog.discourse.turn_frame import scan_turns
from mediadialog.findings.counts import PATTERNS
from mediadialog.findings.measures import Event
from mediadialog.findings.records import Quotation, records_of

_OF_AN_ATTRIBUTE, _OF_A_PATTERN = 4, 2


def attribute_quotations(questions: pl.DataFrame, attributes: Sequence[str]) -> dict[str, list[Quotation]]:
    quotations = {}
    for attribute in attributes:
        shown = {"reply": "answer"} if attribute == "answered" else {}
        for name, value in ((attribute, True), (f"not {attribute}", False)):
            drawn = questions.filter(Event(attribute).holds() == value).bottom_k(_OF_AN_ATTRIBUTE, by="id")
            quotations[name] = records_of(
                drawn.sort("id").select("episode", "host", text="question", **shown), Quotation
            )
    return quotations


def pattern_quotations(folder: Path, turns: pl.DataFrame) -> dict[str, list[Quotation]]:
    shuffled = turns.select("row", "pattern").drop_nulls().sort(pl.col("row") * 2654435761)
    firsts = shuffled.group_by("pattern", maintain_order=True).head(_OF_A_PATTERN)
    quotations: dict[str, list[Quotation]] = {}
    for number, row in firsts.sort("pattern", "row").iter_rows():
        first, reply, last = scan_turns(folder).slice(row, 3).collect().to_dicts()
        quotation = Quotation(
            episode=first["episode"],
            host=first["speaker"],
            text=first["text"],
            reply=reply["text"],
            follow_up=last["text"],
        )
        quotations.setdefault(PATTERNS[number], []).append(quotation)
    return quotations
