"""The data-quality gate: Great Expectations suites, quarantine and Data Docs."""
