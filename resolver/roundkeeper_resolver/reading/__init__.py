"""Reads names, clauses and targets from what players write."""
