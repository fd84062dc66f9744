"""Russian morphology and spelling."""
