"""Shares and patterns of a corpus, with their intervals and examples."""
