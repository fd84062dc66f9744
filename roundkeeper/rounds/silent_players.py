"""Who has not posted in a round, and the return of one who was marked absent."""

from typing import Any

from roundkeeper.store.approvals import Attendance
from roundkeeper.store.decisions import RETURN
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.records.rulings import Change, Withdraw, in_force
from roundkeeper_resolver.rulesets.lineup import Lineup
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.rulesets.staging import Stage


def unposted_in(draft: Draft) -> dict[str, Attendance]:
    """By lasting id, each player's fighter who has no post in the round."""
    outcome, stage = draft.outcome, _stage(draft.file)
    moved = {one.actor for one in outcome.declarations}
    found: dict[str, Attendance] = {}
    for one in _unposted(stage) if stage else ():
        is_due = not (one.absent or one.out) and one.name in outcome.waiting.names
        is_played_for = is_due and one.name in moved and one.name not in outcome.waiting.awaited
        is_missed = is_due and one.name in outcome.waiting.awaited
        found[one.lasting_id] = "missed" if is_missed else "played_for" if is_played_for else "excused"
    return found


def still_away(file: RoundFile) -> dict[str, str]:
    """Names by lasting id: who has not posted in the round, and is neither marked absent nor out of the fight."""
    gone = {one.actor for one in in_force(file.rulings) if isinstance(one, Withdraw)}
    fighters = _unposted(stage) if (stage := _stage(file)) else ()
    away = (one for one in fighters if not (one.absent or one.out or gone & {one.name, *one.former_names}))
    return {one.lasting_id: one.name for one in away}


def with_returns(file: RoundFile) -> RoundFile:
    """With a ruling for each who has a post that the GM had not seen when they marked them absent."""
    changes = (one.fields for one in file.rulings if isinstance(one, Change))
    if not (file.posts and any(fields.get("absent") for fields in (*file.fighters, *changes))):
        return file
    if (stage := _stage(file)) is None:
        return file
    at_start = (one for one in stage.lineup.rulings if isinstance(one, Change) and one.when == "start")
    marked = {one.actor: one for one in at_start if "absent" in one.fields}
    returns = []
    for name, fighter in stage.scene.fighters.items():
        seen = marked[name].seen if name in marked else []
        if fighter.absent and seen is not None and not stage.texts.rules.is_npc(name):
            own = (post for post in stage.scene.posts[name] if not (post.gm or post.deleted or post.id in seen))
            if next(own, None):
                returns.append(Change(id=RETURN + fighter.lasting_id, actor=name, fields={"absent": False}))
    return file.model_copy(update={"rulings": [*file.rulings, *returns]})


def _stage(file: RoundFile) -> Stage[Any, Any] | None:
    ruleset = ruleset_of(file)
    try:
        return Stage(Lineup(file, ruleset), ruleset)
    except BadInputError:  # resolving will tell, and the GM must still be able to undo the cause
        return None


def _unposted(stage: Stage[Any, Any]) -> list[Fighter]:
    """A post that the GM has set aside was posted all the same."""
    players = (one for one in stage.scene.fighters.values() if not stage.texts.rules.is_npc(one.name))
    return [one for one in players if all(post.deleted for post in stage.authorship.posts[one.name])]
