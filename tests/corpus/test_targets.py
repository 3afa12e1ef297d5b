import pytest

from mediadialog.corpus.targets import opening_turns, target_turns
from tests.tiny import dialog


def turns_with(text):
    return dialog("d", ["a", "b", "c", "d", text, "e", "Why?", "f", "g"]).turns


@pytest.mark.parametrize(
    "text",
    [
        "This is HARBOUR LIGHTS. So who paid?",
        "You’re listening to Harbour Lights.",
        "Well, we need to take a short break here.",
        "We'll hear about the ferry after this break.",
        "If you're just joining us, Bo Park builds bridges. Who paid?",
        "Let's get back to my interview with Bo Park.",
        "This episode is brought to you by Acme.",
        "Bo Park, thanks so much for talking with us.",
    ],
)
def test_station_business_is_no_target(text):
    assert target_turns(turns_with(text)) == [6]
    assert len(opening_turns(turns_with(text))) == 4


@pytest.mark.parametrize(
    "text",
    [
        "Did you take a break after the trial?",
        "Let me break that down. This is NASA money?",
        "So we need to take a break from coal?",
        "This is fresh air for the party, isn't it?",
        "When you're listening to a witness, what do you hear?",
        "Thanks for that. Who is joining us next year?",
    ],
)
def test_talk_that_only_resembles_it_is_a_target(text):
    assert target_turns(turns_with(text)) == [4, 6]
