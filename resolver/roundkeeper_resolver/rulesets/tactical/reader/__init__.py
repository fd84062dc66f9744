"""From a player's Russian to steps: words, then clauses, then what each clause says, then the whole turn."""
