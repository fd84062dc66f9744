"""The rules themselves. They know steps and dice, and nothing of words or posts."""
