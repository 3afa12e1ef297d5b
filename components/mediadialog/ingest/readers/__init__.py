"""Readers for every format, chosen without a flag."""
