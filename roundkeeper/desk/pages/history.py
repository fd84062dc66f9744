"""Past rounds as they were published."""

from roundkeeper.desk.forms import Page, Shown
from roundkeeper.desk.pages.round import reopen
from roundkeeper.desk.site import dialect_of
from roundkeeper.fight import Fight
from roundkeeper.rounds.reports import history
from roundkeeper.rounds.standing import missed_rounds


def show(fight: Fight) -> Shown:
    return {"rounds": history(fight)[::-1], "missed": missed_rounds(fight), "dialect": dialect_of(fight)}


Page("history", "/history", show, reopen)
