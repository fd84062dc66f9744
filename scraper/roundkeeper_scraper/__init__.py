"""Forums to posts, and text to a forum. Knows no rules."""
