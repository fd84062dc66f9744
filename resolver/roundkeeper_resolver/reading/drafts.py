"""A step in the making, and when two of them are one said twice."""

from dataclasses import dataclass, field

from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.manner import Manner
from roundkeeper_resolver.reading.steps import Speaker
from roundkeeper_resolver.reading.targets import Aim, suits
from roundkeeper_resolver.reading.tokens import Token
from roundkeeper_resolver.reading.vocabulary import Action, Vocabulary


@dataclass(eq=False)
class Draft:
    action: Action | None
    aim: Aim
    manner: Manner
    clauses: list[Clause]
    is_other: bool = False  # the vocabulary lacks it; with no action and without this, it only names a target
    is_weak: bool = False  # it stands only if nothing firmer does
    was_other: bool = False  # a label said what it is, and its object may not be the target: «держу Кота, это помощь»
    condition: Clause | None = None
    head: Token | None = None  # the word that names it
    words: list[Token] = field(default_factory=list)  # all that do

    @property
    def clause(self) -> Clause:
        return self.clauses[0]

    @property
    def needs_target(self) -> bool:
        return not self.is_other and (self.action is None or (self.action.needs_target and bool(self.action.target)))

    @property
    def is_a_label(self) -> bool:
        """It has no verb, so it may only say what the deed beside it is: «Это захват»."""
        return (self.clause.has("namely") and not self.clause.verb) or not any(
            token.is_verbal and not token.is_a("counting", "spending", "letting") for token in self.clause.tokens
        )


def restates(draft: Draft, last: Draft, speaker: Speaker, vocabulary: Vocabulary) -> bool:
    """«Заламываю Виктора. Захват», «наваливаюсь на бандита, беру в захват», «Турель. Стреляю»."""
    is_same_target = not (draft.aim and last.aim) or draft.aim.targets == last.aim.targets or bool(last.aim.fault)
    is_same_target |= last.is_other and not suits(last.aim.targets, draft.action, speaker)
    is_a_wish = last.aim.fault is not None and last.aim.fault.wish is not None and not draft.action
    if draft.clause in last.clauses or last.condition or is_a_wish or not is_same_target:
        return False
    if draft.is_other:
        return bool(last.action) and draft.clause.is_set_off and not draft.clause.opens_with("and", "then")
    if last.is_other:
        return _names_the_other(draft, last, speaker)
    if not (draft.action and last.action):
        named = (draft if last.action else last).aim.targets
        return draft.needs_target and last.needs_target and suits(named, draft.action or last.action, speaker)
    if draft.action is not last.action:
        is_a_kind = draft.needs_target == last.needs_target and _is_a_kind(draft, draft.action, last, last.action)
        return is_a_kind or _is_its_manner(draft, last) or _is_its_means(draft, last) or _is_its_means(last, draft)
    is_further = not (draft.manner.choices - last.manner.choices).isdisjoint(vocabulary.further)
    is_whole = bool(last.aim) or (draft.action.loose and not draft.needs_target)
    is_again = draft.clause.has("again") or (draft.clause.opens_with("then") and is_whole)
    is_again |= draft.action.loose and not draft.is_a_label and _words(draft) == _words(last)  # «Целюсь. Целюсь»
    return not (is_again or (is_further and draft.needs_target))


def _words(draft: Draft) -> list[str]:
    return [token.key for token in draft.clause.tokens if not token.is_a("and", "me", "filler")]


def _is_its_manner(draft: Draft, last: Draft) -> bool:
    """«Бью Орка, пытаясь оглушить», «контратакует, целя в запястье»."""
    verb, action = draft.clause.verb, draft.action
    if not (action and action.loose and last.action and last.head and verb):
        return False
    is_a_blow = last.head.is_a("violent", "blow") and last.action.target == "enemy"
    is_near = draft.clause.sentence == last.clause.sentence
    is_near &= verb.tagged("GRND") or (verb.is_a("wanting") and not draft.clause.opens_with("and", "then"))
    return is_near and (last.action.name in action.outranks or (action.violent and is_a_blow))


def _is_its_means(means: Draft, blow: Draft) -> bool:
    """«Смазываю нож ядом и бью Орка», «создаю огненный шар и швыряю его в Орка»."""
    if not (means.action and means.action.loose and means.head and blow.action) or means.aim:
        return False
    is_a_thing = not means.head.is_verbal or any(t.is_a("weapon") and "acc" in t.cases for t in means.clause.tokens)
    return is_a_thing and blow.action.name in means.action.outranks


def _names_the_other(draft: Draft, other: Draft, speaker: Speaker) -> bool:
    """«Дразню Клаву, это помощь», «навожу ствол на Орка и стреляю»."""
    is_of_its_target = bool(other.aim.targets) and suits(other.aim.targets, draft.action, speaker)
    is_named = draft.is_a_label and (draft.clause.has("namely") or draft.clause.is_set_off)
    is_taken_up = draft.needs_target and is_of_its_target and (draft.is_a_label or not draft.aim)
    return bool(draft.action) and (is_named or (is_taken_up and not draft.aim.pointer))


def _is_a_kind(draft: Draft, action: Action, last: Draft, last_action: Action) -> bool:
    """Whether one of the two only says more exactly what the other is."""
    clause, is_looser = draft.clause, action.name in last_action.outranks
    if not (is_looser or last_action.name in action.outranks):
        return False
    is_near, verb = clause.sentence == last.clause.sentence, last.clause.verb
    is_begun = last.clause.has("lunging") and not last.manner.things
    if is_begun or (is_near and last_action.violent and verb and not verb.is_a("violent", "light") and not is_looser):
        return True  # «бросаюсь на него и беру в захват», «цепляю ногу тростью и валю с ног»
    may_go_anywhere = not draft.needs_target and last_action.target is not None
    if may_go_anywhere and is_looser and not last.aim:
        return True  # «ускоряюсь и бегу»
    if is_looser and draft.aim.pointer and not is_near:
        return False  # «Сбить его с ног. Удар по нему»
    is_named = (
        draft.is_a_label or (last.is_a_label and is_near) or clause.opens_with("purpose") or "(" in clause.tokens[0].gap
    )
    return is_named and (may_go_anywhere or not clause.opens_with("and", "then"))


def merge(draft: Draft, again: Draft) -> None:
    if again.action and (draft.action is None or draft.action.name in again.action.outranks):
        draft.head = again.head
        draft.action, draft.is_other, draft.was_other = again.action, False, draft.is_other or draft.action is not None
    is_better = again.aim.targets or ((again.aim.fault or again.aim.pointer) and not draft.aim)
    if not again.is_other and (is_better or (draft.was_other and draft.aim.fault)):
        draft.aim = again.aim
    draft.manner |= again.manner
    draft.clauses += again.clauses
    draft.words += again.words
    draft.is_weak &= again.is_weak
