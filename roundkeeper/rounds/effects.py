"""A decision's effect: the difference between two drafts. Each event is worded by the phrase `changed.<code>`."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.fighters import id_of
from roundkeeper_resolver.records.outcomes import Event, Finding

Fields = dict[str, Any]
_TOLD_APART = {"name", "out", "withdrew", "fighter_id", "former_names"}


def effect_of(before: Draft, after: Draft, shown: Callable[[datetime], str]) -> list[Event]:
    """The weightiest first. Empty if nothing that the GM can see has changed."""
    if before.file.round != after.file.round:
        return [_event("round", round=after.file.round), *_ending(before, after, {}), *_awaited([], after)]
    # Names as they now are, so that a renamed fighter's deeds are no news.
    now = {id_of(row): row["name"] for row in after.outcome.fighters}
    names = {row["name"]: now.get(id_of(row), row["name"]) for row in before.outcome.fighters}
    events = [
        *_ending(before, after, names),
        *_fighters(before, after),
        *_declarations(before, after, names),
        *_findings(before, after, names),
        *_awaited([names.get(name, name) for name in before.outcome.waiting_for], after),
        *_announced(before, after, names),
    ]
    if after.file.deadline and before.file.deadline != after.file.deadline:
        was = before.file.deadline and shown(before.file.deadline)
        events.append(_event("deadline", was=was, now=shown(after.file.deadline)))
    if not events and before.result["trace"] != after.result["trace"]:
        return [_event("sums")]
    return events or ([_event("summary")] if before.body != after.body else [])


def finding_named(finding: Finding) -> Fields:
    """Enough to tell it by once it is gone."""
    return {"kind": finding.code, "who": finding.actor, "evidence": " ".join(finding.evidence.split())[:80]}


def _event(code: str, actor: str | None = None, /, **params: Any) -> Event:
    return Event(code=code, actor=actor, params=params)


def _ending(before: Draft, after: Draft, names: dict[str, str]) -> Iterator[Event]:
    winner = names.get(before.outcome.winner or "", before.outcome.winner)
    if (before.outcome.finished, winner) != (after.outcome.finished, after.outcome.winner):
        yield _event("ending", finished=after.outcome.finished, winner=after.outcome.winner)


def _fighters(before: Draft, after: Draft) -> Iterator[Event]:
    old, new = ({id_of(row): row for row in draft.outcome.fighters} for draft in (before, after))
    has_same_rules = (before.file.ruleset, before.file.rulebook) == (after.file.ruleset, after.file.rulebook)
    yield from (_event("left", row["name"]) for key, row in old.items() if key not in new)
    for key, row in new.items():
        name, was = row["name"], old.get(key)
        if was is None:
            yield _event("joined", name)
            continue
        if was["name"] != name:
            yield _event("renamed", name, was=was["name"])
        if (was["out"], was.get("withdrew")) != (row["out"], row.get("withdrew")):
            yield _event("state", name, was=_state(was, before), now=_state(row, after))
        # That a field came or went with the rules is no news of each fighter.
        for field in {**was, **row} if has_same_rules else filter(was.__contains__, row):
            if field not in _TOLD_APART and was.get(field) != row.get(field):
                yield _event("field", name, field=field, was=was.get(field), now=row.get(field))


def _state(row: Fields, draft: Draft) -> str:
    began_out = any(one.get("out") for one in draft.file.fighters if id_of(one) == id_of(row))
    return row.get("withdrew") or ("standing" if not row["out"] else "out" if began_out else "falls")


def _declarations(before: Draft, after: Draft, names: dict[str, str]) -> Iterator[Event]:
    old, new = _deeds(before, names), _deeds(after, {})
    present = {row["name"] for row in after.outcome.fighters}
    for actor in {**old, **new}:
        was, now = old.get(actor, []), new.get(actor, [])
        # Where turns go by posts there are many, and the same ones at either end are left out.
        while was and now and was[0] == now[0]:
            was, now = was[1:], now[1:]
        while was and now and was[-1] == now[-1]:
            was, now = was[:-1], now[:-1]
        if (was or now) and actor in present:
            yield _event("deeds", actor, was=was, now=now)


def _deeds(draft: Draft, names: dict[str, str]) -> dict[str, list[Fields]]:
    deeds: dict[str, list[Fields]] = {}
    for one in draft.outcome.declarations:
        targets = [names.get(name, name) for name in one.all_targets]
        deed = {"action": one.action, "targets": targets, "accepted": one.accepted, "result": one.result}
        deeds.setdefault(names.get(one.actor, one.actor), []).append(deed)
    return deeds


def _findings(before: Draft, after: Draft, names: dict[str, str]) -> Iterator[Event]:
    old = {
        (one.code, names.get(one.actor or "", one.actor), one.post, one.span): one for one in before.outcome.findings
    }
    new = {(one.code, one.actor, one.post, one.span): one for one in after.outcome.findings}
    went = [one for key, one in old.items() if key not in new]
    if before.outcome.fighters != after.outcome.fighters:
        # The edits themselves are told, and a GM who saved them on the sheet never saw the finding.
        went = [one for one in went if one.code != "roster_changed"]
    yield from (_event("finding_went", **finding_named(one)) for one in went)
    yield from (_event("finding_came", **finding_named(one)) for key, one in new.items() if key not in old)


def _awaited(was: list[str], after: Draft) -> Iterator[Event]:
    if no_longer := [name for name in was if name not in after.outcome.waiting_for]:
        yield _event("not_awaited", names=no_longer)
    if newly := [name for name in after.outcome.waiting_for if name not in was]:
        yield _event("awaited", names=newly)


def _announced(before: Draft, after: Draft, names: dict[str, str]) -> Iterator[Event]:
    old = {names.get(one.actor, one.actor): one.text for one in before.outcome.next_orders if not one.carried}
    new = {one.actor: one.text for one in after.outcome.next_orders if not one.carried}
    yield from (_event("order", name, text=new.get(name)) for name in {**old, **new} if old.get(name) != new.get(name))
