"""Reads the forums, and moves each fight on."""
