"""The GM's desk: a thin face on the same operations as the command line, rendered on the server."""
