"""Past rounds as they were published."""

from roundkeeper.desk.context import speak_of
from roundkeeper.desk.forms import Page, Shown, done, page_url, require_same_round
from roundkeeper.desk.pages.round import reopen
from roundkeeper.desk.pictures.chart import chart_of
from roundkeeper.desk.site import dialect_of
from roundkeeper.fights.absences import absences, rejected_rounds
from roundkeeper.fights.fight import Fight
from roundkeeper.operations import closings
from roundkeeper.operations.course import published_course
from roundkeeper.operations.reports import history


def show(fight: Fight) -> Shown:
    if course := published_course(fight):
        speak_of(course[-1].ruleset)
    return {
        "chart": chart_of(course),
        "rounds": history(fight)[::-1],
        "absences": absences(fight),
        "rejected": rejected_rounds(fight),
        "can_undo_close": closings.last_closing(fight) is not None,
        "dialect": dialect_of(fight),
    }


def undo_close(fight: Fight) -> str:
    require_same_round(fight)
    done("cli.closing_undone", round=closings.undo_close(fight))
    return page_url(fight, "round")


Page("history", "/history", show, reopen, undo_close)
