"""From a labelled corpus to findings: shares, contrasts and trends with their intervals, and reviews."""
