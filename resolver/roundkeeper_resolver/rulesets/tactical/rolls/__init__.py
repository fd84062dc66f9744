"""Which roll is for which step, and what stands in for a roll that is absent."""
