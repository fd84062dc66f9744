"""A fighter, their weapons and the options of a fight."""
