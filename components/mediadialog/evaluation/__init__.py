"""Scoring generators: likelihood, and what their turns are like."""
