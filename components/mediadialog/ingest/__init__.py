"""From files, or from a crawl, to episodes with a settled cast."""
