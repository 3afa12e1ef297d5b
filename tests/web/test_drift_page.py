import polars as pl

from mediadialog.drift.comparison import measure_drift, reply_features
from mediadialog.drift.config import DriftConfig


def test_the_drift_page_draws_its_plots_offline_and_runs_no_ones_text(browser, sample, tmp_path):
    texts = [turn.text for episode in sample[:4] for turn in episode.turns]
    host = "</script><script>document.title = 'run'</script><!--<script>"
    reference, current = (reply_features(side).with_columns(host=pl.lit(host)) for side in (texts[::2], texts[1::2]))
    measure_drift(reference, current, DriftConfig(), tmp_path / "drift.html")
    with browser.new_context(offline=True) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((tmp_path / "drift.html").as_uri())
        assert page.title() != "run"
        page.get_by_role("row").filter(has_text="words").get_by_role("button").first.click()
        page.locator(".main-svg").first.wait_for()
        linked = page.eval_on_selector_all("link[href]", "links => links.map(link => link.href)")
    assert [url for url in [*asked, *linked] if not url.startswith(("file:", "data:", "blob:"))] == []
