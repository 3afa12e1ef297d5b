"""Small interviews, with markup and formulas among their words and names."""

MARKUP = "<img src=x onerror=document.title='run'>"
FORMULA = "=A1+B2"
SUBJECTS = ("bridge", "harbour", "library", "budget", "clinic", "railway", "school", "museum")
HOSTS = ("Ann Lee", "Cy Dunn")
GUESTS = ("Bo Park", "Di Moss", f"Ed {MARKUP}", FORMULA)
PARTIES = ("Red | Gold", "<b>Blue</b>")

ASKED = (
    ("Why did the {} close so suddenly?", "The inspectors found rust under the {} in March."),
    ("Do you think that the {} will survive?", "I believe the {} has a fine future, yes."),
    ("But you promised to save the {}, didn't you?", "I will not go into the {} today."),
    ("How much money will the {} cost?", "The café by the {} alone is two million."),
    ("Who pays the tax on the {}?", "Ratepayers do, and the {} is worth it."),
    ("Thank you for coming in about the {}.", "Always glad to speak of the {}."),
)


def episodes():
    for number, subject in enumerate(SUBJECTS):
        host, guest = HOSTS[number % 2], GUESTS[number % 4]
        lines = [
            (speaker, role, text.format(subject))
            for pair in ASKED
            for speaker, role, text in zip((host, guest), ("host", "guest"), pair, strict=True)
        ]
        if subject == "bridge":
            lines[:0] = [(host, "host", f"{FORMULA} is what, exactly?"), (guest, "guest", f"It is {MARKUP} to me.")]
        yield subject, f"{2010 + number}-03-01", PARTIES[number % 2], lines


def files():
    """By name: a table for each interview, their metadata, and a file that is no transcript."""
    found = {"metadata.csv": "file,date,party\n", "minutes.txt": "Nobody speaks in this file.\nIt is only prose.\n"}
    for subject, date, party, lines in episodes():
        rows = (f'"{who}",{role},{65 * place},"{text}"\n' for place, (who, role, text) in enumerate(lines))
        found[f"{subject}.csv"] = "speaker,role,start,text\n" + "".join(rows)
        found["metadata.csv"] += f"{subject}.csv,{date},{party}\n"
    return found


def write(folder):
    folder.mkdir(parents=True)
    for name, text in files().items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder
