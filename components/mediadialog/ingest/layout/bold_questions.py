"""A magazine's interview, which has no labels and sets its questions in bold."""

import re
from collections.abc import Collection

from mediadialog.ingest.layout.rows import ends_sentence

_MARKED = re.compile(r"(\*\*|__)([^*_]+)\1")
_LABEL = re.compile(r"(?:[A-Z][\w.'’-]* ?){1,4}:")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b")
_FEWEST_QUESTIONS = 3


def with_questions_labelled(text: str, bold: Collection[str]) -> str | None:
    """`text` with Q: and A: written in, or None if it is no such interview. `bold` holds the paragraphs wholly in bold.

    An explainer or a list of common questions looks the same, but its answers are not in the first person.
    """
    rows: list[str] = []
    questions: list[str] = []
    answers: list[str] = []
    for row in filter(None, (" ".join(line.split()) for line in text.split("\n"))):
        marked = _MARKED.fullmatch(row)
        words = marked[2] if marked else row
        if (marked or row in bold) and ("?" in words or (questions and ends_sentence(words))):
            questions.append(words)
            answers.append("")
            rows.append(f"Q: {words}")
        elif questions and (marked or row in bold or row.startswith("#")):
            rows.append(f"## {words.lstrip('# ')}")
        elif questions:
            rows.append(row if answers[-1] else f"A: {row}")
            answers[-1] += f" {row}"
        else:
            rows.append(row)
    asked = sum("?" in question for question in questions)
    personal = sum(bool(_FIRST_PERSON.search(answer)) for answer in answers)
    if asked < _FEWEST_QUESTIONS or min(asked, personal) <= len(questions) / 2 or _LABEL.match(questions[0]):
        return None
    return "\n".join(rows)
