"""An analysis that shows itself: as text in a terminal, and as its page in Jupyter."""

import html
from functools import cached_property
from typing import TYPE_CHECKING

from mediadialog.findings.result import Analysis
from mediadialog.reporting.analysis_text import analysis_text

if TYPE_CHECKING:
    from mediadialog.reporting.analysis_page import Display
    from mediadialog.reporting.plots import Plot


class ShownAnalysis(Analysis):
    def page(self) -> str:
        """One HTML file, which loads nothing."""
        return self._display.page()

    def plots(self) -> dict[str, "Plot"]:
        """By name. Each has its `svg`, and shows itself in Jupyter."""
        return {plot.name: plot for plot in self._display.plots.values()}

    @cached_property
    def _display(self) -> "Display":
        from mediadialog.reporting.analysis_page import Display  # Matplotlib takes half a second to import

        return Display(self)

    def __repr__(self) -> str:
        return analysis_text(self)

    def _repr_html_(self) -> str:
        """In a frame, since the page's styles would otherwise be the notebook's."""
        # A frame's links are otherwise relative to the notebook's address.
        page = self.page().replace("<head>", '<head><base href="about:srcdoc">', 1)
        style = "width: 100%; height: 42rem; border: 0"
        return f'<iframe sandbox="allow-downloads" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
