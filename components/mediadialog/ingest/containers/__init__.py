"""From a file in any container to its text and its own fields, by one library each."""
