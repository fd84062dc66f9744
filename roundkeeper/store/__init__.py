"""One SQLite file: what was seen, what the GM decided, and what was published."""
