"""Locks between processes and threads. The system releases them when their holder dies."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from roundkeeper.store.errors import unwritable
from roundkeeper_resolver.records.problems import ProblemError

WAIT_SECONDS = 180
_SHORT_WAIT_SECONDS = 30


@contextmanager
def exclusive(database: Path, name: str, seconds: float | None = None) -> Iterator[None]:
    """Not reentrant: an operation takes its fight's lock once, at the top."""
    from filelock import FileLock, Timeout  # slow to load, and `status` takes no lock

    database = database.resolve()
    folder = database.with_name(database.name + ".locks")
    lock = FileLock(folder / sha256(name.encode()).hexdigest()[:16])
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        lock.acquire(timeout=WAIT_SECONDS if seconds is None else seconds)
    except Timeout:
        raise ProblemError("store.busy") from None
    except OSError as error:
        raise unwritable(folder, error) from None
    try:
        yield
    finally:
        lock.release()


def fight_lock(database: Path, fight: str, seconds: float | None = None) -> AbstractContextManager[None]:
    return exclusive(database, f"fight {fight}", seconds)


@contextmanager
def exclusive_if_possible(beside: Path, name: str) -> Iterator[None]:
    """For a notification, which is better sent twice than never."""
    with ExitStack() as held:
        with suppress(ProblemError):
            held.enter_context(exclusive(beside, name, _SHORT_WAIT_SECONDS))
        yield
