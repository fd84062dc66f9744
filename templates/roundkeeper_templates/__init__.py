"""Outcomes to words. Everything that a GM or a player reads is worded here."""
