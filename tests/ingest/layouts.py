"""One conversation written out in every style, with and without furniture."""

import io
import textwrap
from html import escape
from itertools import accumulate

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

TALK = [
    ("Ann Lee", "Welcome to the programme. Why has the bridge been shut since the spring?"),
    ("Bo Park", "Rust, mainly. The deck is sound, but the cables under it have not been painted for thirty years."),
    ("Ann Lee", "Who should have painted them?"),
    ("Bo Park", "We should. The money went on the tunnel, and nobody wanted to be the one to ask for more."),
    ("Ann Lee", "When will it open again?"),
    ("Bo Park", "By the autumn, if the weather holds and the steel arrives when it was promised."),
]


def clock(index):
    return f"{index // 6 // 60:02}:{index // 6 % 60:02}:{index % 6 * 10:02}"


def surname(name):
    return name.split()[-1].upper()


def each(form):
    return lambda talk: [form(name, text, clock(index)) for index, (name, text) in enumerate(talk)]


def introduced(first, later):
    def render(talk):
        names = [name for name, _ in talk]
        return [f"{(later if name in names[:i] else first)(name)}: {text}" for i, (name, text) in enumerate(talk)]

    return render


def initials(name):
    return "".join(word[0] for word in name.split())


_BROADCAST = introduced(lambda name: f"{name.upper()}, CITY ENGINEERS", surname)
STYLES = {
    "colon": each(lambda name, text, time: f"{name}: {text}"),
    "capitals": each(lambda name, text, time: f"{name.upper()}: {text}"),
    "label above": each(lambda name, text, time: f"{name}:\n{text}"),
    "bold": each(lambda name, text, time: f"**{name}:** {text}"),
    "bold, colon outside": each(lambda name, text, time: f"**{name}**: {text}"),
    "bold alone": each(lambda name, text, time: f"**{name}** {text}"),
    "time first": each(lambda name, text, time: f"[{time}] {name}: {text}"),
    "bare time first": each(lambda name, text, time: f"{time} {name}: {text}"),
    "time and colon": each(lambda name, text, time: f"{name} ({time}):\n{text}"),
    "time after the colon": each(lambda name, text, time: f"{name}: ({time})\n{text}"),
    "name and time": each(lambda name, text, time: f"{name}  {time}\n{text}"),
    "name and time, inline": each(lambda name, text, time: f"{name} [{time}] {text}"),
    "time and name": each(lambda name, text, time: f"{time} {name}\n{text}"),
    "name, then time": each(lambda name, text, time: f"{name}\n({time})\n{text}"),
    "brackets": each(lambda name, text, time: f"[{name}] {text}"),
    "tab": each(lambda name, text, time: f"{name}\t{text}"),
    "dash": each(lambda name, text, time: f"{name} - {text}"),
    "own line": each(lambda name, text, time: f"{name}\n{text}"),
    "own line with a job": each(lambda name, text, time: f"{name} -- Chief Engineer\n{text}"),
    "own line in lower case": each(lambda name, text, time: f"{name.lower()}\n{text}"),
    "heading": each(lambda name, text, time: f"### {name}\n{text}"),
    "full stop": each(lambda name, text, time: f"Ms. {name.upper()}. {text}"),
    "job, then surname": _BROADCAST,
    "initials": introduced(lambda name: f"{name} ({initials(name)})", initials),
    "run on": lambda talk: ["".join(_BROADCAST(talk))],
    "run on, in lower case": lambda talk: [" ".join(f"{name}: {text}" for name, text in talk)],
}

HEADERS = [
    "",
    "The bridge\n4 March 2021\n",
    "TRANSCRIPT\nE&OE\nSubjects: The bridge; the tunnel.\nLocation: Town Hall\n",
    "---\ntitle: The bridge\ntags: [roads]\n---\n",
    "Project: River Voices\nTranscribed By: Cy Fox\nInterviewer: Ann Lee\n",
    "The following was recorded at the town hall, and has been edited for length.\n",
]
INTERLUDES = ["", "(COMMERCIAL BREAK)", "## The second part", "* * *", "**Break:** [00:12:01]", "[Music]"]
FOOTERS = ["", "[ends]\nMedia contact: Jo Fox 555 0100", "END OF TRANSCRIPT", "© Town Radio. All rights reserved."]


def wrapped(blocks, width=64):
    return [
        row
        for block in blocks
        for line in block.split("\n")
        for row in textwrap.wrap(line, width, break_on_hyphens=False, expand_tabs=False, replace_whitespace=False)
    ]


def pages(blocks, *, numbered=False, rows_a_page=4):
    """As a reporter prints it: a running header and a page number, and perhaps a number on each line."""
    rows = wrapped(blocks)
    for page, start in enumerate(range(0, len(rows), rows_a_page), 1):
        body = [f"{n} {row}" if numbered else row for n, row in enumerate(rows[start : start + rows_a_page], 1)]
        yield ["River Voices Collection", *body, str(page)]


def pdf(printed, *, scanned=False):
    stream = io.BytesIO()
    with PdfPages(stream) as document:
        for rows in printed:
            figure = Figure()
            if scanned:
                figure.figimage([[0, 1], [1, 0]])
            for height, row in zip(accumulate([0.95] + [-0.06] * len(rows)), [] if scanned else rows, strict=False):
                figure.text(0.05, height, row)
            document.savefig(figure)
    return stream.getvalue()


def web_page(talk):
    body = "".join(f"<p><strong>{name}:</strong>\n{escape(text)}</p>" for name, text in talk)
    return (
        '<!DOCTYPE html><meta property="article:published_time" content="2021-03-04T09:00:00Z"><script>a: b</script>'
        f"<nav>Home: start</nav><h1>The bridge</h1><div>{body}</div>"
        '<div class="comments"><p>Cy Fox: First!</p></div><footer>Contact: us</footer>'
    )
