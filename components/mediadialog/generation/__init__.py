"""Host-turn generators: encoding, models, scoring and decoding."""
