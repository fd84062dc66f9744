"""The rule systems, and what they share."""
