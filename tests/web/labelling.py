"""Labelling as a person does it, and as a program does."""

from playwright.sync_api import expect

from mediadialog.discourse.attributes import ATTRIBUTES

LABELS = {"polar": True, "subjective": False, "combative": False}


def begin(page, judge, path="/validate"):
    page.goto(path)
    page.fill("[name=judge]", judge)
    page.keyboard.press("Enter")
    expect(page.locator("#judgement")).to_be_visible()


def answer(page, *rounds):
    for keys in rounds:
        done = int(page.locator("#status").text_content().split()[0])
        page.keyboard.type(keys)
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_contain_text(f"{done + 1} of")


def checked(page):
    return page.locator("#judgement :checked").evaluate_all("inputs => inputs.map(input => input.dataset.key).join('')")


def judge_one(client, judge, task="training", answers=LABELS, **query):
    item = client.get("/api/next", params={"task": task, "judge": judge, **query}).raise_for_status().json()
    given = answers(item) if callable(answers) else answers
    client.post("/api/judgements", json={"item": item["item"], "judge": judge, "answers": given}).raise_for_status()
    return item


def truth(item):
    text = item["question"]
    found = {"asks": "?" in text, "polar": text.startswith(("Do", "But")), "subjective": "think" in text}
    found |= {"combative": "promised" in text, "follow_up": False, "answered": "not" not in item["answer"]}
    found |= {"about_money": "money" in text or "tax" in text}
    return {name: found[name] for name in item["questions"]}


def label_truly(client, judge, count, attributes=ATTRIBUTES):
    return [judge_one(client, judge, "validation", truth, ask=list(attributes)) for _ in range(count)]
