"""Each module adds its pages as it is imported."""

from roundkeeper.desk.forms import fight_pages
from roundkeeper.desk.pages import (
    account,
    backup,
    draft,
    fighter,
    history,
    home,
    importing,
    notice,
    odds,
    roster,
    round,
    rules,
    settings,
    setup,
)

__all__ = [
    "account",
    "blueprints",
    "draft",
    "fighter",
    "history",
    "importing",
    "notice",
    "odds",
    "roster",
    "round",
    "rules",
    "settings",
    "setup",
]
blueprints = (home.pages, backup.pages, fight_pages)
