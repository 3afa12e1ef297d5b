"""Next questions from a trained workspace."""
