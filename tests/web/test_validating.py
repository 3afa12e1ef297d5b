"""The Validate page, whose form Rate shares."""

import json

import pytest
from playwright.sync_api import expect

import mediadialog
from mediadialog.discourse.attributes import ATTRIBUTES
from mediadialog.findings.precision import Precision, Step
from tests.web import talks
from tests.web.labelling import answer, begin, checked, label_truly


def host_turn(page):
    return page.locator("p.host")


def test_two_labellers_work_at_once_by_keyboard_and_their_agreement_shows(visit, shared, study):
    first, second = visit(shared), visit(shared)
    begin(first, "First")
    begin(second, "Second")
    for mine, theirs in (("111111", "112113"), ("122222", "121222"), ("2", "102222")):
        assert host_turn(first).text_content() == host_turn(second).text_content()
        answer(first, mine)
        answer(second, theirs)
    label_truly(study.client, "third", 1, ["combative"])
    rows = study.labels()
    assert [[row[name] for name in ATTRIBUTES] for row in (rows[1], rows[4], rows[5])] == [
        [True, True, False, True, True, "partly"],
        [False, None, None, None, None, None],
        [True, None, False, False, False, False],
    ]
    first.reload()
    between = first.locator("#figures [data-title='Between people']")
    expect(between.nth(1)).to_have_text("κ 1.00 2 shared")
    expect(between.nth(2)).to_have_text("κ −1.00 2 shared")
    expect(between.nth(3)).to_contain_text(" 2 shared")


def test_the_sample_is_blind_and_is_the_one_that_analyze_draws(study):
    offered = label_truly(study.client, "ann", 3)
    assert not any(name in item or f"{name}_probability" in item for item in offered for name in ATTRIBUTES)
    sheet = mediadialog.analyze(study.root / "transcripts", draw=4000, cache=False).sheet
    assert [item["id"] for item in offered] == sheet["id"].to_list()[:3]


def test_back_shows_the_answers_survives_a_reload_and_skips_nothing(page, study):
    begin(page, "ann")
    answer(page, "111111", "122222")
    third = host_turn(page).text_content()
    page.reload()
    page.get_by_role("button", name="Back").click()
    expect(page.locator("#status")).to_contain_text("before")
    assert checked(page) == "122222"
    page.keyboard.press("Backspace")
    expect(host_turn(page)).to_have_text(study.labels()[0]["question"])
    page.reload()
    expect(host_turn(page)).to_have_text(study.labels()[0]["question"])
    page.keyboard.type("12")
    page.keyboard.press("Enter")
    expect(host_turn(page)).to_have_text(study.labels()[1]["question"])
    assert [row["polar"] for row in study.labels()] == [False, False]
    page.keyboard.press("n")
    expect(host_turn(page)).to_have_text(third)

    page.get_by_role("button", name="Back").click()
    expect(page.locator("#status")).to_contain_text("before")
    page.keyboard.press("Enter")  # saves, where it might press Back again
    expect(host_turn(page)).to_have_text(third)


def test_a_click_moves_on_and_a_gap_is_not_saved(page, study):
    begin(page, "ann")
    page.locator("[data-name=asks]").get_by_text("Yes").click()
    page.keyboard.type("21")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Answer “Combative”, or choose Unsure.")
    assert checked(page) == "121"


def test_labels_are_listed_changed_and_deleted_even_after_the_last(page, study):
    count = len(talks.SUBJECTS) * len(talks.ASKED) + 1
    label_truly(study.client, "ann", count)
    page.goto("/validate?judge=ann")
    expect(page.locator("#status")).to_have_text(f"All {count} are done.")
    expect(page.get_by_role("button", name="Back")).to_be_enabled()
    page.get_by_text("Your labels, to change").click()
    chosen = page.locator("#mine li", has_text=talks.FORMULA)
    chosen.get_by_role("button", name="Change").click()
    expect(page.locator("p.reply")).to_contain_text(talks.MARKUP)
    chosen.get_by_role("button", name="Delete").click()
    expect(page.locator("#status")).to_contain_text(f"Deleted. {count - 1} of")
    assert (checked(page), len(study.labels())) == ("", count - 1)


def test_a_label_is_stored_under_the_name_and_purpose_in_sight(visit, start, tmp_path):
    workspace = mediadialog.init(tmp_path / "w", transcripts=[talks.write(tmp_path / "talks")])
    with start(workspace) as server:
        begin(page := visit(server), "ann", "/annotate")
        page.select_option("[name=task]", "training")
        page.wait_for_url("**task=training**")
        page.reload()
        expect(page.locator("#judgement")).to_be_visible()
        page.fill("[name=judge]", "bo")
        expect(page.locator("#judgement")).to_be_hidden()
        page.keyboard.press("Enter")
        expect(page.locator("#judgement")).to_be_visible()
        answer(page, "111111")
        sampled = server.client.get("/api/next?task=validation&judge=bo").json()["total"]
        assert 0 < sampled < 25
    assert json.loads((workspace / "data/labels/annotations.jsonl").read_text())["labeller"] == "bo"
    assert not (workspace / "data/validation/annotations.jsonl").exists()


def test_the_exported_file_may_be_corrected_shared_and_damaged(page, study):
    begin(page, "ann")
    answer(page, "111111", "111111")
    first, _ = study.labels()
    edited = [first | {"polar": "no", "notes": "on reflection"}, first | {"labeller": "colleague"}]
    study.export.write_text("".join(json.dumps(row) + "\n" for row in edited))
    page.reload()
    expect(page.locator("#status")).to_contain_text("1 of")
    answer(page, "122222")
    assert study.labels()[:2] == edited
    expect(page.locator("#figures [data-attribute=polar]")).to_contain_text("1 shared")

    study.export.write_text(damaged := study.export.read_text() + "<<<<<<< HEAD\n")
    answer(page, "2")
    expect(page.locator("#warning")).to_contain_text("move it away")
    assert study.export.read_text() == damaged
    assert "cannot be read" in study.client.get("/overview").text
    study.export.unlink()
    answer(page, "2")
    expect(page.locator("#warning")).to_be_hidden()
    assert len(study.labels()) == 4


def test_a_failure_says_truly_whether_the_label_was_saved(page, study):
    page.add_init_script("const timeout = AbortSignal.timeout; AbortSignal.timeout = ms => timeout(window.soon ?? ms)")
    begin(page, "ann")
    page.route("**/api/judgements?", lambda _: None)
    page.evaluate("window.soon = 100")
    page.keyboard.type("2\n")
    expect(page.get_by_role("alert")).to_contain_text("may not have been saved")
    page.evaluate("window.soon = null")
    page.unroute_all(behavior="ignoreErrors")
    page.route("**/api/next?*", lambda route: route.abort())
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("That was saved")
    assert len(study.labels()) == 1


def test_the_form_fits_a_laptop_and_its_messages_a_phone(page, study):
    page.set_viewport_size({"width": 1366, "height": 650})
    begin(page, "ann")
    for part in ("[data-name=answered] .options", "p.host", "#save"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 700})
    expect(page.locator("#status")).to_be_in_viewport()
    page.click("#save")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_own_attribute_is_defined_labelled_for_and_applied(page, study):
    label_truly(study.client, "ann", 2)
    begin(page, "ann")
    for name in ("reply", "About money"):
        page.fill("#define [name=name]", name)
        page.fill("#define [name=definition]", "It asks about <b>costs</b>.")
        page.get_by_role("button", name="Add attribute").click()
        if name == "reply":
            expect(page.locator("#refusal")).to_contain_text("another column")
    expect(page.locator("[data-name=about_money] .hint")).to_have_text("It asks about <b>costs</b>.")
    label_truly(study.client, "bo", 45, [*ATTRIBUTES, "about_money"])
    page.fill("#margin", "25")
    expect(page.locator("#figures [data-attribute=about_money]")).to_contain_text("cross-validated")
    expect(page.locator("#figures [data-attribute=polar] .steps span")).to_have_count(3)
    page.goto("/overview")
    page.locator(".share[data-attribute=about_money]").click()
    found = mediadialog.analyze(study=study.root, cache=False).questions.filter("about_money")
    expect(page.locator("#total b")).to_have_text(str(len(found)))


@pytest.mark.parametrize(("least", "wanted", "more"), [(0, 0.05, 300), (0, 0.1, 0), (0.06, 0.05, float("inf"))])
def test_half_the_width_takes_four_times_the_labels_unless_episodes_differ_too_much(least, wanted, more):
    share = {"labelled": 100, "model_low": 0.5 - least, "model_high": 0.5 + least}
    assert Precision(share, [Step(100, 0.1)], turns=10**9).more_rows(wanted) == pytest.approx(more, abs=1)


def test_a_name_typed_before_the_script_arrives_is_kept(page, study):
    held = []
    page.route("**/validate.js", lambda route: held.append(route))
    page.goto("/validate", wait_until="commit")
    page.fill("[name=judge]", "ann")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.wait_for_load_state()
    expect(page.locator("[name=judge]")).to_have_value("ann", timeout=1000)


def test_a_study_survives_a_kill_and_a_workspace_takes_it_over(visit, start, tmp_path):
    transcripts, here = talks.write(tmp_path / "talks"), tmp_path / "here"
    here.mkdir()
    with start(here, "../talks", "--date-order=dmy") as server:
        server.client.get("/api/exchanges").raise_for_status()  # it answers once the study is read
        begin(page := visit(server), "ann")
        answer(page, "111111", "2")
        server.client.post("/api/people/correct?speaker=Cy Dunn&name=Cyrus").raise_for_status()
        (root,) = server.studies.iterdir()
        assert str(root) in server.said()
        server.kill()
    with (root / "validation/annotations.jsonl").open("a") as export:
        export.write("{")
    with start(transcripts, ".", studies=root.parent) as server:
        (page := visit(server)).goto("/validate?judge=ann")
        expect(page.locator("#status")).to_contain_text("2 of")
        assert "move it away" in server.said()
    assert {path.name for path in transcripts.iterdir()} == talks.files().keys()

    (root / "validation/annotations.jsonl").unlink()
    workspace = mediadialog.init(tmp_path / "w", study=root)
    assert "date_order: dmy" in (workspace / "params.yaml").read_text()
    assert "Cy Dunn,Cyrus" in (workspace / "data/speakers.csv").read_text()
    assert mediadialog.analyze(transcripts, sample=workspace / "data/validation", cache=False).sample["rows"] == 2
