"""A round's life. The command line and the desk both act through these operations."""
