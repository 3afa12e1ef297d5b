"""A list of segments in JSON, as Whisper, Podcast Index and AssemblyAI write it."""

from collections import Counter
from collections.abc import Sequence

from mediadialog.ingest.readers.captions import mark_unattributed
from mediadialog.ingest.readers.rows import Columns, Row, cell_text
from mediadialog.ingest.readers.turn_tables import row_line
from mediadialog.ingest.transcript import Line
from mediadialog.workspace.errors import InputError


def lines_from_segments(segments: Sequence[object], place: str, columns: Columns) -> list[Line]:
    lines = []
    for number, segment in enumerate(segments, 1):
        if not isinstance(segment, dict) or "text" not in (cells := columns.pick(segment)):
            raise InputError(f"{place}, segment {number} has no text. Export it again, or give --text-column.")
        if not cell_text(cells.get("speaker")) and isinstance(words := segment.get("words"), list):
            voices = Counter(str(w["speaker"]) for w in words if isinstance(w, dict) and "speaker" in w)
            cells["speaker"] = voices.most_common(1)[0][0] if voices else None
        lines.append(row_line(Row(f"{place}, segment {number}", cells)))
    return mark_unattributed(_bridged(_in_seconds(lines)))


def _bridged(lines: list[Line]) -> list[Line]:
    """Diarization misses a segment now and then. Between two of one speaker's, it is theirs."""
    for index in range(1, len(lines) - 1):
        if not lines[index].label and lines[index - 1].label == lines[index + 1].label:
            lines[index] = lines[index]._replace(label=lines[index - 1].label)
    return lines


def _in_seconds(lines: list[Line]) -> list[Line]:
    """Some services count in milliseconds, and say so nowhere. Nobody takes a minute over every word."""
    timed = [line for line in lines if line.start is not None and line.end is not None]
    if sum((line.end or 0) - (line.start or 0) for line in timed) <= 60 * sum(len(line.text.split()) for line in timed):
        return lines
    return [line._replace(start=line.start and line.start / 1000, end=line.end and line.end / 1000) for line in lines]
