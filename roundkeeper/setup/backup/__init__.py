"""One zip with everything but credentials, and restoring it.

`making` writes the zip, and `reading` opens and checks one. `comparing` tells what restoring it would change, and
`restoring` does that, through `replacing`, which puts the files back if the database is never reached.
"""
