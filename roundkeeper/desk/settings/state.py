"""Pausing the fight, archiving it and removing it."""

from flask import url_for

from roundkeeper import clock
from roundkeeper.desk.forms import Shown, given, not_done, page_url
from roundkeeper.desk.settings.section import Section, saved
from roundkeeper.fights.fight import Fight
from roundkeeper.fights.standing import standing
from roundkeeper.setup import retiring
from roundkeeper_resolver.records.problems import BadInputError


def show(fight: Fight) -> Shown:
    return {
        "rounds": len(fight.approvals.published_summaries()),
        "posts": sum(fight.posts.count_by_thread().values()),
        "stamp": retiring.removal_stamp(fight),
    }


def pause(fight: Fight) -> None:
    retiring.set_paused(fight, paused=True)
    saved("settings.now_paused")


def resume(fight: Fight) -> str | None:
    retiring.set_paused(fight, paused=False)
    saved("settings.resumed")
    now = standing(fight)
    if now.state == "ready" and now.deadline and now.deadline <= clock.now() and not now.correction:
        not_done("settings.deadline_passed", when=fight.config.shown(now.deadline))
    return _onward(fight)


def archive(fight: Fight) -> None:
    retiring.archive(fight)
    saved("settings.now_archived")


def bring_back(fight: Fight) -> str | None:
    retiring.bring_back(fight)
    saved("settings.brought_back")
    return _onward(fight)


def remove_fight(fight: Fight) -> str:
    if not given("sure"):
        raise BadInputError("settings.not_sure")
    retiring.remove(fight, given("stamp"))
    saved("settings.removed", title=fight.title)
    return url_for("home.fights")


def _onward(fight: Fight) -> str | None:
    return page_url(fight, "round") if given("onward") else None


SECTION = Section("state", show, (pause, resume, archive, bring_back, remove_fight))
