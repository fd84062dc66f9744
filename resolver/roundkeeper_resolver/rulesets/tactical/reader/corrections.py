"""«Стреляю в Орка. Нет, лучше в Гоблина»: a player who thinks again within one message."""

from dataclasses import replace

from roundkeeper_resolver.rulesets.tactical.reader.clauses import DEEDS, Clause
from roundkeeper_resolver.rulesets.tactical.reader.draft import Draft
from roundkeeper_resolver.rulesets.tactical.steps import HOSTILE, Step


def with_corrections_marked(pieces: list[Clause]) -> list[Clause]:
    """The words of correction are dropped, and the piece after them is marked."""
    marked: list[Clause] = []
    pending: Clause | None = None
    conditional = None  # the last sentence with «если», whose «нет» means «иначе»
    for piece, previous in zip(pieces, [None, *pieces], strict=False):
        conditional = piece.sentence if piece.opens_with("if") else conditional
        if previous and piece.sentence != conditional and _takes_back(piece, previous):
            pending, piece.corrects = piece, True
        if pending and all(token.cues & {"correction", "hesitation"} for token in piece.tokens):
            continue
        piece.corrects = bool(pending) and not piece.has("also", "again")
        marked.append(piece)
        pending = None
    return [*marked, pending] if pending else marked


def _takes_back(piece: Clause, previous: Clause) -> bool:
    """«Реакция: нет» and «Достану? Нет» only answer."""
    words = [token for token in piece.tokens if "hesitation" not in token.cues]
    if not words:
        return False
    if "correction" not in words[0].cues:
        hesitates = piece.says("ой", "лучше") or all(token.key in ("ой", "не") for token in previous.tokens)
        return hesitates and bool(piece.names) and not piece.verbs and not piece.has(*DEEDS)  # «ой, в Гоблина»
    answers = previous.question or (any(mark in piece.lead for mark in ":—–-") and not previous.has("hesitation"))
    return words[0].key != "нет" or (not answers and (len(words) == 1 or piece.has("hesitation")))


def retarget(clause: Clause, draft: Draft) -> bool:
    """Whether the correction only names another target for the last attack."""
    place, aim = draft.last_attack(), draft.context.aim(clause)
    if place is None or not aim or clause.has(*DEEDS) or clause.weapons or clause.strange_nouns:
        return False
    if clause.says("он", "она") or any("correction" not in token.cues for token in clause.verbs):
        return False
    attack = replace(draft.steps[place], targets=aim.targets, fault=aim.fault)
    draft.steps[place] = draft.sourced(attack, *clause.span)
    draft.context.named = aim.targets
    return True


def take_back(steps: list[Step], clause: Clause, draft: Draft) -> None:
    """A step of the same sort replaces the last one. Otherwise only the GM can tell how much is taken back."""
    last = draft.steps.pop()
    actions = {last.action, *(step.action for step in steps)}
    if not steps or not (len(actions) == 1 or actions <= HOSTILE) or last.by_reaction != steps[0].by_reaction:
        draft.steps.append(draft.sourced(Step("special", last.targets, source=last.source), *clause.span))
