"""Secrets come from the environment or the system keyring, and never from the config."""

import os

from roundkeeper.config.settings import ForumSettings
from roundkeeper_resolver.records.problems import BadInputError

_SERVICE = "roundkeeper"


def from_environment(variable: str) -> str:
    if not (value := os.environ.get(variable)):
        raise BadInputError("config.unset", variable=variable)
    return value


def uses_keyring(forum: ForumSettings) -> bool:
    """It does for a variable that is not set too, as on a machine that a backup was restored to."""
    return bool(forum.login) and not forum.cookie_env and not os.environ.get(forum.password_env or "")


def password_of(forum: ForumSettings) -> str | None:
    if not uses_keyring(forum):
        return os.environ.get(forum.password_env or "") or None
    import keyring.errors  # slow to load, and most commands need no password

    try:
        return keyring.get_password(_SERVICE, _account(forum))
    except keyring.errors.KeyringError:
        return None


def keep_password(forum: ForumSettings, password: str) -> bool:
    """False where the system has no keyring."""
    import keyring.errors

    try:
        keyring.set_password(_SERVICE, _account(forum), password)
    except keyring.errors.KeyringError:
        return False
    return True


def _account(forum: ForumSettings) -> str:
    return f"{forum.login} at {forum.url}"
