"""Writes the GM's files for them: what `init` and the desk's forms share."""
