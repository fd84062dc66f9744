"""Where the fight starts, and the number of its first round."""

from datetime import datetime

from flask import request

from roundkeeper.desk.forms import Shown, given, page_url
from roundkeeper.desk.posts import shown_post
from roundkeeper.desk.settings.section import Section, saved
from roundkeeper.fights.beginning import can_renumber
from roundkeeper.fights.fight import Fight
from roundkeeper.setup import moving_start
from roundkeeper.setup.changing import fight_keys, stamp_of
from roundkeeper.setup.fight_settings import set_first_round
from roundkeeper.setup.starts import read_start
from roundkeeper_resolver.records.problems import ProblemError


def show(fight: Fight) -> Shown:
    fixed = moving_start.why_fixed(fight)
    shown = {
        "moment": moving_start.present_start(fight),
        "fixed": fixed,
        "can_renumber": can_renumber(fight),
        "first_round": fight.ledger.first_round() or fight.settings.first_round,
        "stamps": {key: stamp_of(fight.config, fight_keys(fight.name, [key])) for key in ("start", "first_round")},
        "typed": request.args.get("start", ""),
        "move": None,
        "refusal": None,
    }
    if not shown["typed"] or fixed or request.method == "POST":
        return shown
    try:
        move = moving_start.plan_move(fight, request.args["start"])
    except ProblemError as refusal:
        return shown | {"refusal": refusal}
    return shown | {
        "move": move,
        # «Вчера» may be another day by the time that the GM agrees.
        "exact": move.start.isoformat() if isinstance(move.start, datetime) else move.start,
        "posts": {"added": list(map(shown_post, move.added)), "dropped": list(map(shown_post, move.dropped))},
    }


def preview_start(fight: Fight) -> str:
    start = read_start(given("start"), fight.config.zone)
    return page_url(fight, "settings", at="start", start=start if isinstance(start, str) else given("start"))


def move_start(fight: Fight) -> None:
    saved("settings.start_moved", moving_start.move_start(fight, given("to"), given("stamp")))


def save_first_round(fight: Fight) -> None:
    set_first_round(fight, given("first_round"), given("stamp"))
    saved()


SECTION = Section("start", show, (preview_start, move_start, save_first_round))
