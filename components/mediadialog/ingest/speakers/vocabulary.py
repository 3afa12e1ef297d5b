"""The words that tell a role or a title from a name."""

from mediadialog.corpus.records import Role, SpeakerKind


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


UNKNOWN_SPEAKER = "Unknown speaker"

ROLE_WORDS: dict[str, tuple[Role, SpeakerKind | None]] = {
    **dict.fromkeys(
        ("host", "co-host", "cohost", "guest host", "anchor", "co-anchor", "interviewer", "moderator"), ("host", None)
    ),
    **dict.fromkeys(("presenter", "compere", "facilitator"), ("host", None)),
    **dict.fromkeys(("guest", "interviewee", "respondent", "participant", "answer"), ("guest", None)),
    **dict.fromkeys(("byline", "reporting", "reporter", "correspondent"), ("guest", "reporter")),
    "caller": ("guest", "caller"),
    **dict.fromkeys(("clip", "archive", "on tape", "recording", "archived recording"), ("other", "clip")),
    "other": ("other", None),
}
# These run a press conference or a hearing, but are only passing voices in somebody else's programme.
QUESTIONERS = word_set("q question questioner journalist journalists reporter press chair chairman chairwoman")

HONORIFICS = {"mr": "Mr.", "mrs": "Mrs.", "ms": "Ms.", "miss": "Ms.", "dr": "Dr.", "doctor": "Dr."}
OFFICES = word_set(
    """sen senator senator-elect rep representative congressman congresswoman gov governor pres president
    president-elect vice prime minister premier treasurer chancellor secretary sec mayor amb ambassador gen general lt
    lieutenant col colonel capt captain sgt sergeant adm admiral assemblyman assemblywoman councilman councilwoman
    councillor commissioner director adviser advisor leader"""
)
TITLES = (
    OFFICES
    | HONORIFICS.keys()
    | word_set(
        """prof professor rev reverend former deputy acting assistant sir dame rabbi judge justice chief attorney hon
        chair chairman chairwoman madam"""
    )
)
NAMELESS = word_set("unidentified unknown speaker spk")
SUFFIXES = word_set("jr sr")
PARTICLES = word_set("al bin da de del der di du el la le of van von y")
ABBREVIATIONS = word_set("mr mrs ms dr prof sen rep gov pres sec amb gen lt col capt sgt adm rev hon st jr sr maj rt")
