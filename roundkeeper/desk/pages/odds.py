"""Is the fight fair, and how long will it last? Every form here is a GET, and none touches the fight."""

from collections.abc import Sequence
from typing import Any

from flask import g, request

from roundkeeper.desk import trying
from roundkeeper.desk.context import speak_of, told
from roundkeeper.desk.forms import Page, Shown, page_url
from roundkeeper.desk.pictures.odds import colours_of, forecast_of, risks_of
from roundkeeper.desk.trying import Change
from roundkeeper.fights.fight import Fight
from roundkeeper.operations.odds import present_file, roster_file
from roundkeeper.operations.odds_runs import Run, run_of
from roundkeeper_resolver.odds.simulation import FIGHTS
from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.rulesets.registry import ruleset_of

SECONDS = 1.2  # of play for one page
LONGER_RUNS = (200, 1000, 5000, 20_000)


def show(fight: Fight) -> Shown:
    from_roster = request.args.get("from") == "roster"
    shown: Shown = {"from_roster": from_roster, "obstacle": None, "tried": None}
    try:
        file = roster_file(fight.config, fight.name) if from_roster else present_file(fight)
        speak_of(ruleset_of(file))
        untouched = run_of(file)
        changes, tried = _trial(file)
        runs = [untouched, *filter(None, [tried])]
        wanted = min(request.args.get("fights", 0, type=int), LONGER_RUNS[-1])
        _play(runs, wanted)
        all_odds = [run.odds() for run in runs]
    except ProblemError as problem:
        return shown | {"obstacle": told(problem), "code": problem.code}

    def link(others: Sequence[Change] = changes, **query: Any) -> str:
        start = {"from": "roster"} if from_roster else {}
        return page_url(fight, "odds", **start, tried=trying.as_query(others), **query)

    colours, played = colours_of(all_odds), min(run.fights for run in runs)
    longer = next((count for count in LONGER_RUNS if count >= 2 * played), None)
    undoing = (link(trying.without(changes, place)) for place in range(len(changes)))
    return shown | {
        "round": file.round,
        "forecasts": [forecast_of(odds, colours) for odds in all_odds],
        "risks": risks_of(all_odds, colours),
        "changes": list(zip(trying.told_changes(file, changes), undoing, strict=True)),
        "tried": trying.as_query(changes),
        "link": link,
        "played": played,
        "wanted": wanted if played < wanted else None,
        "longer": longer,
        "unasked": FIGHTS if played < FIGHTS else None,
        **_choices(file, changes),
    }


def _trial(file: RoundFile) -> tuple[list[Change], Run | None]:
    """If a new change is refused, the earlier ones stay."""
    kept: list[Change] = []
    try:
        kept = trying.kept_in(request.args)
        return _with_run(file, trying.with_added(kept, request.args, file))
    except BadInputError as problem:
        g.problem = problem
    try:
        return _with_run(file, kept)
    except BadInputError:
        return [], None


def _with_run(file: RoundFile, changes: list[Change]) -> tuple[list[Change], Run | None]:
    return changes, run_of(trying.tried_on(file, changes)) if changes else None


def _play(runs: list[Run], wanted: int) -> None:
    """Unless more are wanted, a result that the GM has seen stays as it is."""
    behind = [run for run in runs if run.fights < max(wanted, 1)]
    for run in behind:
        run.play(wanted if wanted > 0 else FIGHTS, SECONDS / len(behind))


def _choices(file: RoundFile, changes: list[Change]) -> Shown:
    fields, typed = trying.fields_to_try(file), {one.field: one.value for one in changes if one.kind == "option"}
    sides: dict[str | None, list[tuple[str, dict[str, str]]]] = {}
    for row in (row for row in file.fighters if not row["out"]):
        figures = {field: trying.figure_text(field, row.get(field)) for field in fields}
        sides.setdefault(row["side"], []).append((row["name"], figures))
    options = [(one, typed.get(one.name, trying.text_of(one))) for one in trying.options_to_try(file)]
    health = ruleset_of(file).health(file.fighters[0], file.options)
    first = health.field if health and health.counts == "down" else fields[0]
    return {"sides": sides, "fields": fields, "first_field": first, "options": options}


Page("odds", "/odds", show)
