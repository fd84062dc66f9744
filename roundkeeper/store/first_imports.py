"""The page or text that a fight was set up from. It waits here until there is a roster to read it by."""

from sqlite_utils import Database


def keep_first_import(db: Database, fight: str, data: bytes) -> None:
    """With no data, it forgets what was kept."""
    db.execute("DELETE FROM first_imports WHERE fight = ?", [fight])
    if data:
        db.execute("INSERT INTO first_imports VALUES (?, ?)", [fight, data])


def first_import(db: Database, fight: str) -> bytes:
    row = db.execute("SELECT data FROM first_imports WHERE fight = ?", [fight]).fetchone()
    return bytes(row[0]) if row else b""
