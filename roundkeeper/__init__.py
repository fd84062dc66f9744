"""An assistant for game masters of forum play-by-post fights."""

from typing import Any

__all__ = ["__version__", "resolve_round"]
__version__ = "0.2.0"


def resolve_round(round_file: dict[str, Any]) -> dict[str, Any]:
    """Resolve one round, as `roundkeeper resolve --json` does. A round that cannot be read raises ValueError."""
    # Imported here so that the command line starts without the resolver.
    from roundkeeper.rounds.results import resolve_json

    return resolve_json(round_file)
