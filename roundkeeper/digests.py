"""A short name for some values, by which a form tells what its page showed."""

from hashlib import sha256


def digest(*values: object) -> str:
    return sha256(repr(values).encode()).hexdigest()[:12]
