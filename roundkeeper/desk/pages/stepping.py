"""The actions on one step, which the round's page and a fighter's page share. Each leads back to that step's row."""

from flask import request

from roundkeeper.desk.forms import done, given, require_same_round
from roundkeeper.desk.steps import anchor_of
from roundkeeper.fights.fight import Fight
from roundkeeper.operations import steps, undoing


def retarget(fight: Fight) -> str:
    require_same_round(fight)
    step = steps.retarget(fight, given("key"), given("target"), given("instead_of"))
    done("step.retargeted", actor=step.actor, target=given("target"))
    return _back_to(step.actor, step.turn)


def drop_step(fight: Fight) -> str:
    require_same_round(fight)
    step = steps.drop(fight, given("key"))
    done("step.dropped", actor=step.actor)
    return _back_to(step.actor, step.turn)


def restore_step(fight: Fight) -> str:
    require_same_round(fight)
    done("desk.undone", decision=undoing.undo(fight, request.form["ruling"]).message[:300])
    return _back_to(given("actor"), given("post") or None)


def _back_to(actor: str, turn: str | None) -> str:
    return f"{request.full_path.removesuffix('?')}#{anchor_of(actor, turn)}"


ON_A_STEP = (retarget, drop_step, restore_step)
