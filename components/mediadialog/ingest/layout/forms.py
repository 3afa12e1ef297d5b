"""Minutes, recipes and catalogues repeat their labels as talk does, but nobody in them addresses anybody."""

import re
from collections.abc import Sequence

from mediadialog.ingest.speakers.labels import is_numbered, is_position, read_label

_QUESTION = re.compile("[?？؟]")
_PERSONAL = re.compile(r"\b(?:i|me|my|we|our|you|your|yes|yeah|no|thanks|hello|hi)\b|!", re.I)
_FEW_SENTENCES = 200


def is_form(labels: Sequence[str], speeches: Sequence[str]) -> bool:
    if len(labels) < 4 or sum(map(len, speeches)) < _FEW_SENTENCES:
        return False
    if any(map(_QUESTION.search, speeches)) or sum(map(_names_person, labels)) > len(labels) / 2:
        return False
    return sum(bool(_PERSONAL.search(speech)) for speech in speeches) < len(speeches) / 4


def _names_person(text: str) -> bool:
    """Whether a label shows it by itself. One word may be a name or anything else."""
    label = read_label(text)
    is_full_name = " " in label.name and label.name.istitle()
    return bool(label.role or label.titles) or is_full_name or is_position(label.words) or is_numbered(label.words)
