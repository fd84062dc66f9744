"""How much of a forum is read before giving up."""

REQUEST_SECONDS = 60.0
MOST_BYTES = 16 * 2**20
MOST_REDIRECTS = 5
MOST_PAGES = 2000
MOST_NESTING = 200  # elements within elements, in one post
MOST_WAIT_SECONDS = 24 * 3600.0
