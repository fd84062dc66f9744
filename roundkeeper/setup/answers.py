"""What a GM tells of a new fight, and the checks that need no forum."""

from dataclasses import dataclass, field
from pathlib import Path

from roundkeeper.config.files import as_text
from roundkeeper.config.rules import Rules, checked_rules, read_rules
from roundkeeper.config.settings import Config
from roundkeeper.config.times import parse_duration
from roundkeeper.setup.account import Account
from roundkeeper.setup.rooms import room_links
from roundkeeper_resolver.records.problems import BadInputError


@dataclass(frozen=True)
class Answers:
    """An empty one takes its default."""

    language: str
    ruleset: str  # as the config will name it
    rulebook: bytes = field(default=b"", repr=False)  # an uploaded file, to be kept under that name
    link: str = ""  # one for each room
    page: bytes = field(default=b"", repr=False)  # saved, or copied as text
    share_room: bool = False  # with a fight that is under way
    engine: str = ""
    name: str = ""
    title: str = ""
    spare_title: str = ""  # stands in for a missing one, and does not name the fight
    account: Account = field(default_factory=Account)
    password_env: str = ""
    cookie_env: str = ""
    start: str = ""
    deadline: str = ""
    publish: str = ""
    roster: str = ""  # a file that the GM already has
    notify: str = field(default="", repr=False)


def check_answers(file: Path, answers: Answers) -> Rules:
    """Returns the rules that they name. `file` is the config's."""
    if not room_links(answers.link) and not answers.page:
        raise BadInputError("setup.no_source")
    if answers.deadline and parse_duration(answers.deadline) is None:
        raise BadInputError("setup.deadline", value=answers.deadline)
    if answers.password_env and not answers.account.login:
        raise BadInputError("setup.no_login")
    if answers.rulebook:
        return checked_rules(as_text(answers.rulebook, Path(answers.ruleset)), Path(answers.ruleset))
    return read_rules(Config(file=file), answers.ruleset)
