"""The JSON of speech services, as segments with a speaker, a text and times."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any

from mediadialog.ingest.dates import read_seconds
from mediadialog.ingest.transcript import Line
from mediadialog.workspace.errors import InputError

Json = Mapping[str, Any]


def service_lines(record: Json, place: str) -> list[Line] | None:
    """None when the record is no service's that we know."""
    results = record.get("results")
    keys = results.keys() if isinstance(results, dict) else record.keys() & {"monologues"}
    for key, adapter in _ADAPTERS.items():
        if key in keys:
            try:
                return adapter(results if isinstance(results, dict) else record)
            except (LookupError, TypeError, AttributeError) as error:
                raise InputError(f"{place} is not a whole result ({error!r}). Export it again.") from None
    return None


def _line(speaker: object, text: str, start: object, end: object) -> Line:
    label = f"Speaker {speaker}" if isinstance(speaker, int) else None if speaker is None else str(speaker)
    return Line(label, text.strip(), read_seconds(start), read_seconds(end))


def _joined(words: Iterable[Line]) -> list[Line]:
    """Words into sentences, so that the silence between two is not counted as speech."""
    sentences: list[list[Line]] = []
    for _, run in groupby(words, key=lambda word: word.label):
        sentences.append([])
        for word in run:
            if sentences[-1] and sentences[-1][-1].text.endswith((".", "?", "!")):
                sentences.append([])
            sentences[-1].append(word)
    return [s[0]._replace(text=" ".join(word.text for word in s), end=s[-1].end) for s in sentences]


def _amazon(results: Json) -> list[Line]:
    # Older results give the speakers apart from the words.
    segments = (results.get("speaker_labels") or {}).get("segments", ())
    speakers = {item["start_time"]: segment["speaker_label"] for segment in segments for item in segment["items"]}
    words: list[Line] = []
    for item in results["items"]:
        text, start = item["alternatives"][0]["content"], item.get("start_time")
        if item["type"] == "punctuation" and words:
            words[-1] = words[-1]._replace(text=words[-1].text + text)
        else:
            speaker = item.get("speaker_label") or speakers.get(start) or item.get("channel_label")
            words.append(_line(speaker, text, start, item.get("end_time")))
    return _joined(words)


def _deepgram(results: Json) -> list[Line]:
    channels = results["channels"]
    words = [
        _line(
            number if len(channels) > 1 else w.get("speaker"),
            w.get("punctuated_word") or w["word"],
            w["start"],
            w["end"],
        )
        for number, channel in enumerate(channels)
        for w in channel["alternatives"][0]["words"]
    ]
    return sorted(_joined(words), key=lambda line: line.start or 0)


def _rev(record: Json) -> list[Line]:
    lines = []
    for monologue in record["monologues"]:
        timed = [element for element in monologue["elements"] if "ts" in element] or [{}]
        text = "".join(element["value"] for element in monologue["elements"])
        speaker = (monologue.get("speaker_info") or {}).get("display_name") or monologue.get("speaker_name")
        lines.append(_line(speaker or monologue["speaker"], text, timed[0].get("ts"), timed[-1].get("end_ts")))
    return lines


_ADAPTERS: dict[str, Callable[[Json], list[Line]]] = {"items": _amazon, "channels": _deepgram, "monologues": _rev}
