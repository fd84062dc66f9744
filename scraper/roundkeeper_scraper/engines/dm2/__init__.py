"""dm.am as it is today."""
