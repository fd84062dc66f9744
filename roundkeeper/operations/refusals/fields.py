"""A ruling that sets a fighter's fields must say one thing, and the fighter must end up as it says."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import TypeAdapter

from roundkeeper.config.roster import columns_of
from roundkeeper.operations.refusals.trial import Trial, refused
from roundkeeper_resolver.records.fighters import Fighter, Flag, Number
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rulings import Change, Enter
from roundkeeper_resolver.rulesets.amounts import amount_in, value_of
from roundkeeper_resolver.rulesets.lineup import changed
from roundkeeper_templates.phrases import phrase

Setting = TypeVar("Setting", Change, Enter)
_SIGNED = re.compile(r"\s*([-+−–—])\s*([0-9]{1,9})\s*")
_STANDING = {"out": False}


def with_revival(trial: Trial, ruling: Setting) -> Setting:
    """Whoever is out only for want of what the ruling gives back returns to the fight."""
    subjects = _subjects(trial, ruling)
    for fighter in subjects:
        _require_plain_numbers(trial, fighter, ruling.fields)
    if "out" in ruling.fields or ruling.fields.get("withdrew"):
        return ruling
    able = [one for one in subjects if one.out and _stands_with(one, ruling.fields)]
    healed = [one for one in able if not _stands_with(one, {})]
    if healed and len(subjects) == 1:
        return ruling.model_copy(update={"fields": ruling.fields | _STANDING})
    # A group's fallen, and one who is out by the GM's word, may well be meant to stay so.
    if asked := healed or [one for one in able if any(_is_vital(one, field) for field in ruling.fields)]:
        raise refused("revive_or_not", actor=asked[0].name, is_group=len(subjects) > 1)
    return ruling


def with_seen_posts(trial: Trial, ruling: Change) -> Change:
    """So that a later post tells that the player is back."""
    if "absent" not in ruling.fields:
        return ruling
    posts = trial.stage.scene.posts
    return ruling.model_copy(update={"seen": [post.id for one in trial.fighters for post in posts[one.name]]})


def check(trial: Trial, ruling: Change | Enter) -> None:
    if isinstance(ruling, Change) and not ruling.fields:
        raise refused("no_fields")
    pairs = [(old, changed(old, ruling.fields)) for old in _subjects(trial, ruling)]
    for field, given in ruling.fields.items():
        if amount_in(given) is None:
            for _, new in pairs:
                _require_kept(trial, new, field, given)
        elif isinstance(ruling, Change) and all(value_of(old, field) == value_of(new, field) for old, new in pairs):
            raise refused("at_bound", actor=ruling.actor, **_named(trial, field), now=value_of(pairs[0][0], field))
    if isinstance(ruling, Change) and ruling.when == "start" and len(pairs) == 1:
        _require_rescue(trial, ruling, *pairs[0])


def _subjects(trial: Trial, ruling: Change | Enter) -> list[Fighter]:
    """As they are when the fields are set. For a step that is known only roughly, by the round's end."""
    if isinstance(ruling, Change) and ruling.when == "start":
        return trial.fighters
    if not ruling.fields:
        return []
    fighters = trial.named(ruling.target) if isinstance(ruling, Enter) and ruling.target else trial.fighters
    return [trial.at_end(fighter, trial.before) for fighter in fighters]


def _named(trial: Trial, field: str) -> dict[str, str]:
    """Its `header` as the GM can type it, and its `title` as a form shows it."""
    language, headers = trial.file.language, columns_of(trial.ruleset).get(field)
    header = headers[0].lower() if headers and language == "ru" and " " not in headers[0] else field
    return {"header": header, "title": phrase(language, f"field.{field}", labels=trial.ruleset.labels)}


def _tried(fighter: Fighter, fields: Mapping[str, Any]) -> Fighter | None:
    try:
        return changed(fighter, {**fields, **_STANDING})
    except BadInputError:
        return None


def _stands_with(fighter: Fighter, fields: Mapping[str, Any]) -> bool:
    return (new := _tried(fighter, fields)) is not None and not new.out


def _is_vital(fighter: Fighter, field: str) -> bool:
    """With none of it, the fighter is out."""
    return type(value_of(fighter, field)) is int and (new := _tried(fighter, {field: 0})) is not None and new.out


def _require_plain_numbers(trial: Trial, fighter: Fighter, fields: Mapping[str, Any]) -> None:
    """«+7» is a bonus's value. Of anything else it may as well mean seven more."""
    for field, given in fields.items():
        signed, old = _SIGNED.fullmatch(given) if isinstance(given, str) else None, value_of(fighter, field)
        if not signed or type(old) not in (int, float):
            continue
        below = _tried(fighter, {field: -1})
        can_be_negative = below is not None and not below.out and value_of(below, field) == -1
        known, is_plus = type(fighter).model_fields.get(field), signed[1] == "+"
        is_value = known is not None and can_be_negative and (known.default == 0 or not is_plus)
        if not is_value and (old != 0 or _is_vital(fighter, field)):
            sign = "+" if is_plus else "-"
            raise refused(
                "signed", actor=fighter.name, sign=sign, amount=int(signed[2]), now=old, **_named(trial, field)
            )


def _require_kept(trial: Trial, new: Fighter, field: str, given: Any) -> None:
    """The rules may overrule a value, as when one with no hit points is said to stand."""
    kept = value_of(new, field)
    if field not in type(new).model_fields or not isinstance(kept, int) or given is None or given == "":
        return
    wanted: int = TypeAdapter(Flag if isinstance(kept, bool) else Number).validate_python(given)
    if field == "out" and kept and not wanted:
        raise refused("cannot_stand", actor=new.name)
    # Less than nothing is nothing.
    if kept != wanted and not wanted < kept == 0:
        raise refused("overruled", actor=new.name, **_named(trial, field), kept=kept)


def _require_rescue(trial: Trial, ruling: Change, old: Fighter, new: Fighter) -> None:
    """Hit points given at the start are lost again on one who falls in this very round."""
    gains = (field for field in ruling.fields if _is_vital(new, field) and value_of(new, field) > 0)
    is_meant_to_stand = not (old.out or new.out) and ("out" in ruling.fields or any(gains))
    after = trial.at_end(new, trial.after)
    if is_meant_to_stand and trial.at_end(old, trial.before).out and after.out and not after.withdrew:
        raise refused("falls_anyway", actor=new.name)
