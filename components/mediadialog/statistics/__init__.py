"""Intervals, agreement and significance."""
