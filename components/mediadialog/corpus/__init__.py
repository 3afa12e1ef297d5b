"""Transcripts and articles: records, readers, scraper, speakers, splits and validation."""
