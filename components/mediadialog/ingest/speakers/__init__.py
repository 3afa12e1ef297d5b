"""From labels to people: names, roles and the speaker table."""
