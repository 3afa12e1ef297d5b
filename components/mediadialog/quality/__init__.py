"""The data-quality gate: Great Expectations suites, near-duplicates, quarantine and Data Docs."""
