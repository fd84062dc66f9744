"""dm.am's next engine."""
