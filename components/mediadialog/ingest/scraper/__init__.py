"""A polite, resumable crawler for npr.org."""
