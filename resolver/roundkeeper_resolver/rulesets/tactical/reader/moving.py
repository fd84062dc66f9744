"""Clauses that move, or use cover. Each function gives None for a clause that is not its own."""

from typing import Literal

from roundkeeper_resolver.rulesets.tactical.reader.clauses import MOVING, Clause
from roundkeeper_resolver.rulesets.tactical.reader.meaning import Context, Said, distance_in
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Token
from roundkeeper_resolver.rulesets.tactical.steps import Step

_TOWARD = (None, "к", "ко", "на", "за", "до", "в")
_BEHIND = ("за", "в", "во", "под")
_EXPLAINED = {*MOVING, "hide", "occupy", "leave", "draw"}


def cover(clause: Clause, context: Context) -> Said | None:
    if any("drop" not in token.cues for token in clause.strange_verbs):
        return None
    places = [token for token in clause.tokens if _is_place(token)]
    behind = [token for token in places if _shelters(token, clause)]
    left = any(token.preposition in (None, "из", "из-за") for token in places)
    if clause.has("leave") and left and not behind:
        onward = (
            move(clause, context, by_cover=True) if clause.names or clause.has("distance", "metre", "forward") else None
        )
        return Said([Step("leave_cover"), *(onward.steps if onward else [])], _EXPLAINED)
    word = _cover_word(clause, behind or places)
    if clause.has("occupy") and (behind or all(token.cover or "shelter" in token.cues for token in places)):
        return Said([Step("take_cover", cover=word)], _EXPLAINED) if _may_be_cover(clause, places) else None
    hides = clause.has("hide") and not any(token.preposition in _BEHIND for token in clause.names)
    goes = behind and (clause.has(*MOVING, "drop") or (not clause.verbs and not clause.has("stay")))
    if not (hides or goes or (clause.has("shelter") and not clause.verbs and not _only_left(places))):
        return None
    far = clause.has("sprint", "distance", "metre") or any(token.preposition in ("к", "ко") for token in clause.names)
    way = move(clause, context, by_cover=True) if far else None
    taken = [Step("take_cover")] if _spends_action(clause) and not (way and way.steps[0].action == "sprint") else []
    return Said([*(way.steps if way else []), Step("cover", cover=word), *taken], _EXPLAINED)


def move_to_position(clause: Clause, context: Context) -> Said | None:
    """«Перехожу на позицию 3», as the summary numbers them."""
    here = context.speaker.actor.position
    numbers = [token for token in clause.tokens if token.ordinal or token.key.isdecimal()]
    if here is None or not clause.says("позицию") or len(numbers) != 1 or clause.strange_verbs or clause.names:
        return None
    if not clause.has(*MOVING) or len(clause.strange_nouns) > 1 or clause.has("shelter", "hide"):
        return None
    there = (numbers[0].ordinal or numbers[0].count or 0) * (-1 if numbers[0].gap.endswith(("-", "−")) else 1)
    sprints = clause.has("sprint", "double") or (_spends_action(clause) and abs(there - here) > 1)
    return Said([Step("sprint" if sprints else "move", position=there)], everything=True)


def move(clause: Clause, context: Context, *, by_cover: bool = False) -> Said | None:
    """`by_cover`: the clause also enters or leaves a cover, so a place in it is not where the move heads."""
    distance = distance_in(clause)
    headed = clause.says("назад", "вперед") or any(token.preposition in ("к", "ко") for token in clause.names)
    bare = not clause.verbs and (distance or headed)
    if clause.strange_verbs or not (clause.has(*MOVING) or bare or by_cover):
        return None
    if clause.has("rolls", "grapple") or (clause.weapons and clause.has("draw") and not clause.names):
        return None
    toward = context.aim(clause, (*_TOWARD, "с", "со") if clause.has("advance") else _TOWARD)
    away = context.aim(clause, ("от", "ото", "с", "со") if clause.has("distance") else ("от", "ото"))
    places = [
        token
        for token in clause.tokens
        if _is_place(token) and token.preposition not in ("от", "из", "из-за", "с") and not token.follows
    ]
    # «Прыгаю через пропасть» and «разрываю цепь» are more than a move.
    if not by_cover and any(token.preposition in (None, "через", "сквозь", "на", "в") for token in places):
        return None
    aim = toward or away
    heading: Literal["forward", "back", "elsewhere"] | None = None
    if not toward:
        heading = _heading(clause, fleeing=bool(away), has_place=bool(places) and not by_cover)
    runs = (distance is None and clause.has("run")) or (distance or 0) > 1
    sprints = clause.has("sprint", "double") or (_spends_action(clause) and runs)
    step = Step(
        "sprint" if sprints else "move",
        (aim.targets or (aim.fault.candidates if aim.fault and _together(aim.fault.candidates, context) else ()))[:1],
        amount=distance,
        heading=heading,
        run_up=clause.has("run_up"),
        cover=_cover_word(clause, places),  # for «бегу к машине и прячусь за ней»
        fault=aim.fault if aim.fault and not _together(aim.fault.candidates, context) else None,
    )
    return Said([step, *_lunge(clause, context)], _EXPLAINED)


def _lunge(clause: Clause, context: Context) -> list[Step]:
    """«Бросаюсь на Орка» and «иду на Орка с мечом» attack as well, unless the next words do."""
    aim = context.aim(clause, ("на",))
    if not aim or context.attack_follows or not (clause.has("lunge") or clause.weapons):
        return []
    weapon = next((token.weapon for token in clause.weapons), None)
    return [Step("attack", aim.targets, aim.fallbacks, weapon=weapon, fault=aim.fault)]


def _only_left(places: list[Token]) -> bool:
    return all(token.preposition in ("из", "из-за") for token in places)


def _together(names: tuple[str, ...], context: Context) -> bool:
    """It does not matter which goblin a move heads for, if they all stand in one place."""
    return len({context.speaker.fighters[name].position for name in names}) == 1


def _heading(clause: Clause, *, fleeing: bool, has_place: bool) -> Literal["forward", "back", "elsewhere"] | None:
    if fleeing or clause.has("back") or any(token.preposition == "от" for token in clause.tokens):
        return "back"
    if has_place or clause.has("aside") or clause.says("сторону"):
        return "elsewhere"
    if clause.has("retreat"):
        return "back"
    return "forward" if clause.has("forward", "advance") else None


def _is_place(token: Token) -> bool:
    thing = token.noun and not token.cues and not token.weapon and not token.may_be("anim")
    return thing or bool(token.cover) or "shelter" in token.cues


def _shelters(token: Token, clause: Clause) -> bool:
    if token.cover or "shelter" in token.cues:
        return token.preposition in _BEHIND or ("shelter" in token.cues and token.preposition in ("к", "до"))
    return token.preposition == "за" or (token.preposition in _BEHIND and clause.has("hide", "occupy"))


def _may_be_cover(clause: Clause, places: list[Token]) -> bool:
    return bool(places) or not clause.strange_nouns


def _cover_word(clause: Clause, places: list[Token]) -> str | None:
    """The scene's own grade for a cover outranks the player's."""
    if known := next((token.cover for token in places if token.cover), None):
        return known
    if clause.has("half", "full"):
        return "half" if clause.has("half") else "full"
    return next((token.lemma for token in places if "shelter" not in token.cues), None)


def _spends_action(clause: Clause) -> bool:
    return clause.has("action") and not clause.has("free")
