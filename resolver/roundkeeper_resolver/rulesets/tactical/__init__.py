"""The tactical rules: turns of several steps, played in order of initiative against NPCs (T1 to T28)."""
