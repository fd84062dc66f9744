"""The round file from which a fight's odds are played, and other figures tried on it. Nothing is stored."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any

from roundkeeper.config.load import require_known
from roundkeeper.config.roster import columns_of, load_roster
from roundkeeper.config.rules import load_rules
from roundkeeper.config.settings import Config
from roundkeeper.config.table import field_by_header
from roundkeeper.config.table import folded as folded_header
from roundkeeper.fights.drafting import is_drafted, redraft
from roundkeeper.fights.fight import Fight
from roundkeeper.operations.typed import options_in, pair_in, value_in
from roundkeeper.rounds.rule_changes import fields_in
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.odds.simulation import opening_of
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import MOST_FIGHTERS, RoundFile
from roundkeeper_resolver.records.rulings import SetOptions, with_options
from roundkeeper_resolver.rulesets.lineup import Lineup, changed
from roundkeeper_resolver.rulesets.registry import ruleset_of
from roundkeeper_resolver.turns.groups import folded, number_in

Fields = Mapping[str, Any]
_OF_ONE_PERSON = ("aliases", "player", "authors", "forms", "fighter_id", "former_names")


@dataclass(frozen=True)
class Trial:
    """A name is a fighter's or a numbered group's. A value may be a sheet's text, or `{"+=": 2}`."""

    figures: Mapping[str, Fields] = field(default_factory=dict)  # by name
    options: Fields = field(default_factory=dict)
    without: Sequence[str] = ()
    copies: Mapping[str, int] = field(default_factory=dict)  # how many more there are like this one, figures and all


class _TakenBackError(Exception):
    pass


def roster_file(config: Config, name: str) -> RoundFile:
    """The fight as the config and the roster would begin it."""
    rules, settings = load_rules(config, name), config.fights[name]
    file = RoundFile(
        ruleset=rules.name,
        rulebook=rules.text,
        round=settings.first_round,
        language=settings.language or config.language,
        options=settings.options,
        fighters=load_roster(config, name, rules.ruleset),
    )
    return opening_of(file)


def present_file(fight: Fight) -> RoundFile:
    """As the open round began, or as it has ended once it is approved. Where turns go by posts, those made count.

    Raises BadInputError for a fight that is over.
    """
    if fight.ledger.first_round() is None:
        return roster_file(fight.config, fight.name)
    draft = _draft(fight)
    file, outcome = opening_of(draft.file), draft.outcome
    is_closed = draft.file.round < fight.ledger.open_round().number or fight.approvals.pending_summary() is not None
    if not (is_closed or (ruleset_of(file).by_posts and any(each.accepted for each in outcome.declarations))):
        return file
    if outcome.finished:
        raise BadInputError("odds.finished")
    after = {"fighters": outcome.fighters, "orders": outcome.next_orders, "last_round": outcome.declarations}
    return opening_of(file.model_copy(update=after | {"round": file.round + 1}))


def with_trial(file: RoundFile, trial: Trial) -> RoundFile:
    """Raises BadInputError, whose place is the fighter and the field."""
    file, ruleset = opening_of(file), ruleset_of(file)
    lineup = Lineup(file, ruleset)
    fighters = dict(lineup.fighters)
    for named, fields in trial.figures.items():
        for name in lineup.names(named, ""):
            with _placed(name, file):
                name = _spelled(lineup, name)
                fighters[name] = changed(fighters[name], {key: fields[key] for key in fields if key != "name"})
    rows = {name: fighter.as_json() for name, fighter in fighters.items()}
    for named, more in trial.copies.items():
        if not 0 <= more <= MOST_FIGHTERS - len(rows):
            raise BadInputError("odds.copies", name=named, most=MOST_FIGHTERS - len(rows))
        model = rows[_spelled(lineup, lineup.names(named, "")[-1])]
        rows |= {row["name"]: row for row in islice(_copies(model, rows), more)}
    left_out = {_spelled(lineup, name) for named in trial.without for name in lineup.names(named, "")}
    options = ruleset.options.parse(with_options(file.options, [SetOptions(fields=dict(trial.options))])).as_json()
    kept = [row for name, row in rows.items() if name not in left_out]
    return file.model_copy(update={"fighters": kept, "options": options})


def typed_trial(
    file: RoundFile, figures: Sequence[str], options: Sequence[str], without: Sequence[str], copies: Sequence[str]
) -> Trial:
    """Of «Огр:хиты=40», «Гоблины:броня+=1» and «rage_chains=false». A field may go by its roster header."""
    ruleset, tried = ruleset_of(file), dict[str, dict[str, Any]]()
    known = {folded_header(key): key for key in fields_in(ruleset, file.fighters)}
    known |= {header: key for header, key in field_by_header(columns_of(ruleset)).items() if key != "count"}
    known = {header: key for header, key in known.items() if key != "name"}
    for text in figures:
        subject, equals, value = text.partition("=")
        name, _, header = subject.rpartition(":")
        if not (name.strip() and header.strip() and equals):
            raise BadInputError("odds.figure", value=text[:100])
        header, figure = value_in(header.strip(), value.strip())
        require_known(folded_header(header), known)
        tried.setdefault(name.strip(), {})[known[folded_header(header)]] = figure
    return Trial(tried, options_in(dict(map(pair_in, options))), without, Counter(copies))


def _draft(fight: Fight) -> Draft:
    """One that has to be made anew is not kept."""
    if is_drafted(fight) and (kept := fight.drafts.draft()):
        return kept
    with fight.locked(), suppress(_TakenBackError), fight.transaction():
        draft = redraft(fight)
        raise _TakenBackError
    return draft


def _spelled(lineup: Lineup[Any, Any], name: str) -> str:
    return str(getattr(lineup.present(name), "name", name))


def _copies(row: Fields, others: Mapping[str, Fields]) -> Iterator[dict[str, Any]]:
    """«Огр 2», or after «Гоблин 3» «Гоблин 4»."""
    stem, last = number_in(row["name"]) or (f"{row['name'][:190]} ", 1)
    taken, figures = set(map(folded, others)), {key: row[key] for key in row if key not in _OF_ONE_PERSON}
    names = (f"{stem}{number}" for number in count(last + 1))
    return (figures | {"name": name} for name in names if folded(name) not in taken)


@contextmanager
def _placed(name: str, file: RoundFile) -> Iterator[None]:
    try:
        yield
    except BadInputError as problem:
        key = problem.first_key
        columns = columns_of(ruleset_of(file))
        header = columns[key][0] if key in columns else key
        problem.place = ", ".join(filter(None, [name, header]))
        raise
