"""What the last read of a fight's forum warned of, such as a zone that does not match."""

from sqlite_utils import Database

from roundkeeper.store.database import transaction


def cautions_of(db: Database, fight: str, *, at_desk: bool = False) -> dict[str, str]:
    """Messages by their code."""
    query = f"SELECT code, {'at_desk' if at_desk else 'message'} FROM cautions WHERE fight = ? ORDER BY code"
    return dict(db.execute(query, [fight]).fetchall())


def keep_cautions(db: Database, fight: str, cautions: dict[str, str], at_desk: dict[str, str]) -> None:
    """`at_desk` has the same ones in the desk's words."""
    if cautions != cautions_of(db, fight):
        with transaction(db):
            db.execute("DELETE FROM cautions WHERE fight = ?", [fight])
            for code, message in cautions.items():
                db.execute("INSERT INTO cautions VALUES (?, ?, ?, ?)", [fight, code, message, at_desk[code]])
