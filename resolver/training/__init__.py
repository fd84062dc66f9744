"""Trains and measures the conduct model. Not part of the package."""
