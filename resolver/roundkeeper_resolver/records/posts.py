"""What was seen on a forum."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, ConfigDict, PlainSerializer

from roundkeeper_resolver.records.base import Record

Channel = Literal["game", "discussion", "private"]
# Always with a numeric offset, where pydantic would write UTC as "Z".
Moment = Annotated[AwareDatetime, PlainSerializer(datetime.isoformat, return_type=str, when_used="json")]


class Roll(Record):
    dice: str  # as the forum shows it: "1d10+1", "1к10", or any other text
    faces: list[int] | None = None  # the natural dice; None where the page does not tell them
    total: int | None = None
    comment: str = ""
    raw: str | None = None  # the forum's whole line
    public: bool = False  # the forum says that everyone sees it
    forgeable: bool = False  # the player could have typed it


class PrivateBlock(Record):
    """Talk between players that the GM can see."""

    recipients: list[str] = []
    text: str


class Version(Record):
    """The part of a post that its author can change. The texts are BBCode."""

    text: str = ""
    comment: str = ""
    master_message: str = ""
    private: list[PrivateBlock] = []
    rolls: list[Roll] = []


class Post(Version):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    character: str | None
    player: str | None = None
    channel: Channel = "game"  # "private" is a thread that only the GM and the author read
    gm: bool = False  # the forum says that the GM or a deputy wrote it
    posted: Moment | None = None
    edited: Moment | None = None
    url: str | None = None
    message_public: bool = False  # every reader can see the master message
    rolls_missing: bool = False  # the source left some of its rolls out
    deleted: bool = False
    first_version_unknown: bool = False
    versions: list[Version] = []  # earlier ones, oldest first

    def version(self) -> Version:
        return Version(**{field: getattr(self, field) for field in Version.model_fields})
