"""Probabilistic linking of dialogs to documents (EMNLP paper, section 4.3)."""
