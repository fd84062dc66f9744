"""Puts clauses in the order in which they are done, where that is not the order of the words."""

from roundkeeper_resolver.rulesets.tactical.reader.clauses import Clause


def in_order_done(clauses: list[Clause]) -> list[Clause]:
    ordered: list[Clause] = []
    for clause, previous in zip(clauses, [None, *clauses], strict=False):
        beside = previous is not None and previous.sentence == clause.sentence
        opened = len(ordered) < 2 or ordered[-2].sentence != clause.sentence
        if previous and beside and opened and previous.has("before") and not previous.says("этим", "этого"):
            ordered.insert(-1, clause)  # «прежде чем стрелять, отхожу»
        elif previous and _looks_back(clause, beside=beside):
            ordered.insert(-1, clause)
        else:
            ordered.append(clause)
    return ordered


def _looks_back(clause: Clause, *, beside: bool) -> bool:
    """«…, перед этим отхожу», «…после того как отойду», «…, подбежав к нему»."""
    if clause.says("предварительно") or (clause.has("before") and clause.says("этим", "этого")):
        return True
    done = bool(clause.verbs) and all(token.is_("GRND", "perf") for token in clause.verbs)
    comes_first = clause.has("after") or (done and clause.has("move", "run", "advance", "draw", "swap"))
    return beside and comes_first and clause.ends_sentence and not clause.lead.strip(" ,(")
