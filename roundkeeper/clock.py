"""The one place where the application asks the time."""

import time
from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)


def uptime() -> float:
    """Seconds on a clock that cannot be set. All processes share it until the machine restarts."""
    return time.monotonic()
