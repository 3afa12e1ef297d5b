"""Judgements by people: labels, pairwise ratings and link ratings."""
