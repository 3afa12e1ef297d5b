"""Finding the articles that a dialog could draw on: in process, or on OpenSearch."""
