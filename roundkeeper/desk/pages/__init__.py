"""Each module adds its pages as it is imported."""

from roundkeeper.desk.forms import fight_pages
from roundkeeper.desk.pages import account, draft, history, home, importing, notice, roster, round, settings, setup

__all__ = ["account", "blueprints", "draft", "history", "importing", "notice", "roster", "round", "settings", "setup"]
blueprints = (home.pages, fight_pages)
