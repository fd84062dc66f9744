"""The skirmish rules: one action a round, one d10 an attack."""
