"""Discourse analysis: patterns, question types and role change."""
