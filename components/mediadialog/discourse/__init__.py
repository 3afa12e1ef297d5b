"""Exchanges, their labeller, and role change."""
