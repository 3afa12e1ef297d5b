"""An analysis as a page: a review for one interview, and findings for more."""

from functools import cached_property
from importlib.metadata import version

from mediadialog.findings.measures import DEFINITIONS
from mediadialog.findings.records import Share
from mediadialog.findings.result import Analysis
from mediadialog.findings.typical import Typical, typical_figures
from mediadialog.reporting.pages import render
from mediadialog.reporting.plots import Plot
from mediadialog.reporting.share_plots import patterns_plot, shares_plot, trend_plot
from mediadialog.reporting.share_views import View, analysis_views, title_of, views_of
from mediadialog.reporting.timeline_plot import timeline_plot
from mediadialog.statistics.prediction_powered import FEWEST_LABELS


class Display:
    """What the templates show beyond the analysis's own fields."""

    definitions = DEFINITIONS
    fewest_labels = FEWEST_LABELS
    title_of = staticmethod(title_of)

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.version = analysis, version("mediadialog")
        self.views: dict[str, View] = analysis_views(analysis)
        self.overall: dict[str, Share] = self.views.pop("all").rows["all"] if "all" in self.views else {}
        self.answers = views_of(analysis.answers)
        self.turns = {turn["turn"]: turn for turn in analysis.interview["turns"]} if analysis.interview else {}

    @cached_property
    def typical(self) -> Typical:
        return typical_figures()

    @cached_property
    def plots(self) -> dict[str, Plot]:
        """By what each shows: `timeline`, `patterns`, or `by` and the name of a grouping."""
        analysis, plots = self.analysis, {}
        if analysis.interview:
            plots["timeline"] = timeline_plot(analysis.interview, analysis.attributes)
        elif analysis.patterns[0]["of"]:
            plots["patterns"] = patterns_plot(analysis.patterns)
        for by, view in self.views.items():
            plots[f"by {by}"] = trend_plot(view) if view.trends else shares_plot(view)
        return plots

    def page(self) -> str:
        return render(
            "interview.html" if self.analysis.interview else "corpus.html", analysis=self.analysis, display=self
        )
