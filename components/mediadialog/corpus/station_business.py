"""What a host says for the station and not to the guest.

A programme repeats it in every episode. A model learns it by heart, which says nothing of interviewing.
"""

import re

_BREAK = r"(?:(?:short|quick|brief|little) )?break\b"
_MUST = r"(?: need| have|'ve got|'re going|'m going| want) to"
_FORMULAS = {
    "station's name": [
        r"(?-i:[Tt]his is [A-Z]{3,}(?: [A-Z&]+)+)\b",  # transcripts put a programme's name in capitals
        r"(?-i:(?:[Tt]his is|[Ii]t's) NPR(?: News)?\.|[Yy]ou're listening to [A-Z])",
    ],
    "break": [
        rf"(?:let's|let me|we'll|(?:we|I){_MUST}) take (?:a|another) {_BREAK}(?! from)",
        rf"(?:we'll|more)\b[^.?!]{{0,120}} after (?:a|the|this|we take a) {_BREAK}",
        r"we(?:'ll| will) be right back\b",
        r"(?:back|return) to (?:my|our|the) (?:interview|conversation) (?:with|I recorded)\b",
    ],
    "reintroduction": [
        r"if you(?:'re| are| have|'ve)? just (?:joining us|joined us|tuning in)\b",
        rf"(?:let me|I{_MUST}) reintroduce (?:you|my guest|our guest)\b",
    ],
    "sponsor": [
        r"(?:support for (?:NPR|this (?:podcast|program|show))|this message) comes from\b",
        r"(?:episode|podcast) is (?:brought to you|sponsored) by\b",
    ],
    "thanks for coming": [
        r"thank(?:s| you)(?: so much| very much| a lot)? for (?:joining|(?:talking|speaking|being) (?:with|to)) us\b",
    ],
}
_ANY = re.compile(
    r"\b(?:{})".format("|".join(pattern for kind in _FORMULAS.values() for pattern in kind).replace("'", "['’]")),
    re.IGNORECASE,
)


def holds_station_business(turn: str) -> bool:
    return bool(_ANY.search(turn))
