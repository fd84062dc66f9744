"""The sections of a fight's settings page, a module for each."""
