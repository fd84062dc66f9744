"""The keys of config.toml."""

import re
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints

from roundkeeper.config.times import next_run, parse_duration, parse_hours
from roundkeeper_resolver.records.base import Record, invalid
from roundkeeper_resolver.records.rounds import Language

LEAST_RATE = 0.1
MOST_REMINDERS = 5
MOST_MISSED = 100


def _duration(value: object) -> timedelta:
    if (duration := parse_duration(str(value))) is None:
        raise invalid("config.duration")
    return duration


def _reminders(before: list[timedelta]) -> list[timedelta]:
    if len(set(before)) > MOST_REMINDERS or not all(before):
        raise invalid("config.reminders", most=MOST_REMINDERS)
    return sorted(set(before), reverse=True)


def _hours(value: object) -> tuple[time, time]:
    if (hours := parse_hours(str(value))) is None:
        raise invalid("config.quiet_hours")
    return hours


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise invalid("config.timezone") from None
    return name


def _schedule(schedule: str) -> str:
    if next_run(schedule, datetime(2000, 1, 1, tzinfo=UTC)) is None:
        raise invalid("config.schedule")
    return schedule


def _url(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        usable = False
    if not usable:
        raise invalid("config.url")
    return url


def _variable(name: str) -> str:
    # What is not a variable's name may be the password itself, and must not be shown later as "not set".
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise invalid("config.variable")
    return name


def _rate(rate: float) -> float:
    if 0 < rate < LEAST_RATE:
        raise invalid("invalid.too_small", ge=LEAST_RATE)
    return rate


def _path(path: str) -> str:
    try:
        is_usable = all(len(part) <= 255 for part in Path(path).expanduser().parts)
    except RuntimeError:
        is_usable = False
    if not is_usable:
        raise invalid("config.path")
    return path


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


def _start(value: object) -> str:
    if isinstance(value, date):
        return (value if isinstance(value, datetime) else datetime.combine(value, time())).isoformat()
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise invalid("config.start")
    return str(value).strip()


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Duration = Annotated[timedelta, BeforeValidator(_duration)]
Zone = Annotated[Text, AfterValidator(_zone)]
FilePath = Annotated[Text, AfterValidator(_path)]
Variable = Annotated[Text, AfterValidator(_variable)]


class _Table(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class DeskSettings(_Table):
    port: int = Field(default=8765, ge=0, le=65535)
    token_env: Variable | None = None
    hosts: Texts = []


class ForumSettings(_Table):
    engine: Text
    url: Annotated[Text, AfterValidator(_url)]
    login: Text | None = None
    password_env: Variable | None = None
    cookie_env: Variable | None = None
    requests_per_minute: Annotated[float, Field(ge=0, allow_inf_nan=False), AfterValidator(_rate)] = 60
    resend_after: Duration = timedelta(minutes=5)
    timezone: Zone | None = None
    message_label: Text = "Сообщение мастеру:"
    profile: dict[str, Any] = {}


class FightSettings(_Table):
    forum: Text
    ruleset: FilePath  # or a name that ships
    title: Text | None = None
    language: Language | None = None
    game: Text | None = None
    rooms: Texts = Field(min_length=1)
    summary_rooms: Texts = []
    private_rooms: Texts = []
    discussion: Texts | None = None
    start: Annotated[str, Field(max_length=2000), BeforeValidator(_start)]
    first_round: int = Field(default=1, ge=1, le=1_000_000)
    deadline: Duration | None = None
    remind_before: Duration = timedelta(hours=6)
    reminders: Annotated[list[Duration], BeforeValidator(_as_list), AfterValidator(_reminders)] = []
    quiet_hours: Annotated[tuple[time, time], BeforeValidator(_hours)] = (time(22), time(9))
    private_notes: bool = False
    missed_limit: int | None = Field(default=None, ge=1, le=MOST_MISSED)
    paused: bool = False
    archived: bool = False
    polling: bool = True
    publish: Literal["manual", "forum"] = "manual"
    auto_approve: bool = False
    dice: Literal["forum", "roundkeeper"] = "forum"
    templates: FilePath | None = None
    options: dict[str, Any] = {}
    roster: FilePath | None = None
    fighters: list[dict[str, Any]] = []

    @property
    def is_suspended(self) -> bool:
        """Nothing is polled, published or told."""
        return self.paused or self.archived


class Settings(_Table):
    language: Language = "ru"
    timezone: Zone = "Europe/Moscow"
    database: FilePath = "roundkeeper.db"
    schedule: Annotated[Text, AfterValidator(_schedule)] = "*/10 * * * *"
    notify: Texts = []
    desk: DeskSettings = Field(default_factory=DeskSettings)
    forums: dict[str, ForumSettings] = {}
    fights: dict[str, FightSettings] = {}


class Config(Settings):
    """The settings, and the file that their paths are relative to."""

    file: Path

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def path(self, relative: str) -> Path:
        return self.file.parent / Path(relative).expanduser()

    def shown(self, moment: datetime) -> str:
        return moment.astimezone(self.zone).strftime("%d.%m.%Y %H:%M")
