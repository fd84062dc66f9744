"""Leaks and tampering."""
