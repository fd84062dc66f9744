"""Adds a fight to the config, making the config if there is none.

`plan_fight` signs in and reads the rooms, and writes nothing. `save_fight` writes it all, with no further request.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from roundkeeper import clock
from roundkeeper.config.files import write_text
from roundkeeper.config.roster import load_roster
from roundkeeper.config.rules import Rules
from roundkeeper.config.settings import Config, FightSettings
from roundkeeper.config.sites import site_of
from roundkeeper.rounds.boundaries import posts_named
from roundkeeper.setup.account import Kept, Trial, keep_account, on_trial
from roundkeeper.setup.answers import Answers, check_answers
from roundkeeper.setup.changing import config_locked
from roundkeeper.setup.describing import described
from roundkeeper.setup.document import config_of, open_document
from roundkeeper.setup.first_round import FirstRound, Line, first_round, start_at
from roundkeeper.setup.rooms import check_room, fights_in
from roundkeeper.setup.roster import blank_roster, roster_fault
from roundkeeper.setup.starts import read_start
from roundkeeper.setup.survey import LOOK_BACK, Survey, locate, survey_forum, survey_page
from roundkeeper.store.database import open_database, transaction
from roundkeeper.store.first_imports import keep_first_import
from roundkeeper.sync.connection import Connection
from roundkeeper.sync.notifying import Notifier
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.protocol import Thread
from roundkeeper_scraper.sources import Recognised

Start = datetime | str  # or a post's id or link
# How much of what precedes an old start is read, to show what that start skips.
_BEFORE_START = timedelta(days=3)


@dataclass(frozen=True)
class Plan:
    answers: Answers
    rules: Rules
    rooms: Sequence[Recognised]
    config: Config  # as it would be
    polled: bool
    shares_with: list[str]  # the titles of other fights in its rooms
    survey: Survey
    start: Start
    start_from: str  # "given", "gm_post", "first_post" or "now"
    read_at: datetime
    trial: Trial = field(repr=False)

    @property
    def has_read(self) -> bool:
        return self.polled or bool(self.answers.page)

    @property
    def start_time(self) -> datetime | None:
        """None for a post that could not be looked for."""
        if isinstance(self.start, datetime):
            return self.start
        return next((one.time for one in posts_named(self.start, self.survey.posts, self.config.zone)), None)

    @property
    def first_round(self) -> FirstRound:
        in_story = self.rules.ruleset.options.model_fields["declared_in"].default == "story"
        return first_round(self.survey.posts, self.start, self.config.zone, in_story=in_story)

    def starting_at(self, serial: int | None) -> "Plan":
        """At that post of the survey, or with None after all of them."""
        posts, zone = self.survey.posts, self.config.zone
        if chosen := next((one for one in posts if one.serial == serial), None):
            return replace(self, start=start_at(chosen, posts, zone), start_from="given")
        return replace(self, start=self.read_at, start_from="now")


@dataclass(frozen=True)
class Added:
    fight: str
    engine: str
    roster: str
    fighters: int
    to_fill_in: bool
    polled: bool
    start: str
    start_from: str
    kept: Kept | None
    shares_with: list[str]
    counted: list[dict[str, Any]] | None  # None where no post could be read
    skipped: list[dict[str, Any]] | None


def add_fight(file: Path, answers: Answers) -> Added:
    return save_fight(plan_fight(file, answers))


def plan_fight(file: Path, answers: Answers) -> Plan:
    rules = check_answers(file, answers)
    before = config_of(open_document(file, answers.language), file)
    given = read_start(answers.start, before.zone) if answers.start else None
    rooms = locate(answers.link, answers.page, answers.engine)
    with open_database(before.path(before.database)) as db:
        document, name = described(file, db, answers, rooms, given or clock.now())
        config = config_of(document, file)
        fight = config.fights[name]
        Notifier(config).check(send_test=False)
        if answers.roster:
            load_roster(config, name, rules.ruleset)
        shares_with = _checked_rooms(config, db, name, answers, rooms)
        with on_trial(config, db, name, answers.account, is_new=fight.forum not in before.forums) as trial:
            polled = trial.connection.can_read(fight)
            survey = _read_forum(trial.connection, config, fight, given) if polled else _read(config, fight, answers)
    start, start_from = _start(config, given, survey, has_read=polled or bool(answers.page))
    return Plan(
        answers,
        rules,
        rooms,
        config,
        polled,
        shares_with,
        survey,
        start,
        start_from,
        _exact(clock.now(), config),
        trial,
    )


def save_fight(plan: Plan, *, keep_page: bool = False) -> Added:
    """With `keep_page`, a fight that is not polled takes its page in as soon as it has a roster."""
    answers, file, ruleset = plan.answers, plan.config.file, plan.rules.ruleset
    with open_database(plan.config.path(plan.config.database)) as db, config_locked(file):
        # The config may have changed since the plan was made.
        document, name = described(file, db, answers, plan.rooms, plan.start)
        config = config_of(document, file)
        fight, shares_with = config.fights[name], _checked_rooms(config, db, name, answers, plan.rooms)
        roster = load_roster(config, name, ruleset) if answers.roster else None
        roster_file = config.path(fight.roster or "")
        if answers.rulebook:
            write_text(config.path(fight.ruleset), plan.rules.text)
        if roster is None:
            write_text(roster_file, blank_roster(ruleset, config.language, plan.survey.characters))
        kept = keep_account(config, db, fight.forum, plan.trial)
        with transaction(db):
            is_needed = keep_page and not plan.polled and len(fight.rooms) == 1
            keep_first_import(db, name, answers.page if is_needed else b"")
        write_text(file.resolve(), document.as_string())
    posts = plan.first_round
    return Added(
        fight=name,
        engine=plan.rooms[0].engine,
        roster=str(roster_file),
        fighters=len(roster or plan.survey.characters),
        to_fill_in=roster is None,
        polled=plan.polled,
        start=plan.start if isinstance(plan.start, str) else config.shown(plan.start),
        start_from=plan.start_from,
        kept=kept,
        shares_with=shares_with,
        counted=[_as_json(config, line) for line in posts.counted] if plan.has_read else None,
        skipped=[_as_json(config, line) for line in posts.skipped] if plan.has_read else None,
    )


def _checked_rooms(config: Config, db: Database, name: str, answers: Answers, rooms: Sequence[Recognised]) -> list[str]:
    """The titles of the other fights in them. One that has no fighters yet reads no room, and is only mentioned."""
    addresses = config.fights[name].rooms if rooms[0].url and rooms[0].address else []
    for address in addresses:
        check_room(config, db, name, address, may_share=True)
    others = {other.name: other for address in addresses for other in fights_in(config, db, name, address)}
    for other in others.values():
        if not answers.share_room and (other.ledger.find() or roster_fault(config, other.name) is None):
            raise BadInputError("setup.room_in_use", title=other.title, share_room=True)
    return [other.title for other in others.values()]


def _read_forum(connection: Connection, config: Config, fight: FightSettings, start: Start | None) -> Survey:
    since = clock.now() - LOOK_BACK
    survey = survey_forum(
        connection, fight, min(since, start - _BEFORE_START) if isinstance(start, datetime) else since
    )
    if isinstance(start, str) and not posts_named(start, survey.posts, config.zone):
        return survey_forum(connection, fight, None)
    return survey


def _read(config: Config, fight: FightSettings, answers: Answers) -> Survey:
    if not answers.page:
        return Survey()
    return survey_page(answers.page, site_of(config, fight.forum), Thread(fight.rooms[0], game=fight.game))


def _start(config: Config, given: Start | None, survey: Survey, *, has_read: bool) -> tuple[Start, str]:
    if given is None:
        start_from = "gm_post" if survey.last_gm_post else "first_post" if survey.first_post else "now"
        return _exact(survey.last_gm_post or survey.first_post or clock.now(), config), start_from
    if isinstance(given, datetime) or posts_named(given, survey.posts, config.zone):
        return given, "given"
    # Only dm.am cannot be read as a guest, and its posts have no bare numbers. Any other id may yet be imported.
    if has_read or given.isdecimal():
        raise BadInputError("setup.no_start_post", value=given[:100])
    return given, "given"


def _exact(moment: datetime, config: Config) -> datetime:
    return moment.astimezone(config.zone).replace(microsecond=0)


def _as_json(config: Config, line: Line) -> dict[str, Any]:
    posted = _exact(line.posted, config).isoformat()
    return {"author": line.author, "gm": line.gm, "posted": posted, "excerpt": line.excerpt, "declares": line.declares}
