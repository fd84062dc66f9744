"""Signing in for a fight that exists: again, or for the first time if it was made from a page or from copied text."""

import os
from math import inf

from tomlkit import TOMLDocument

from roundkeeper.config.files import write_text
from roundkeeper.config.settings import Config
from roundkeeper.fights.fight import Fight
from roundkeeper.setup.account import Account, Kept, keep_account, on_trial
from roundkeeper.setup.changing import config_locked
from roundkeeper.setup.describing import NO_FORUM, with_forum
from roundkeeper.setup.document import config_of, open_document
from roundkeeper.setup.rooms import check_room, links_in
from roundkeeper.setup.survey import locate, survey_forum
from roundkeeper.sync.connection import Connection
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_scraper.sources import Recognised


def needs_link(fight: Fight) -> bool:
    """Its page or text did not tell where its room is."""
    return fight.config.forums[fight.settings.forum].url == NO_FORUM


def sign_in(fight: Fight, account: Account, link: str = "") -> Kept | None:
    """Once the forum has taken the account, the config gets what polling needs. Until then nothing is written."""
    if not account.has_secret:
        raise BadInputError("setup.no_secret")
    if needs_link(fight) and len(links_in(link)) != 1:
        raise BadInputError("setup.one_link")
    room, file = locate(link, b"", "")[0] if needs_link(fight) else None, fight.config.file
    config = config_of(_polling(fight, account.login, room), file)
    if room:
        check_room(config, fight.db, fight.name, config.fights[fight.name].rooms[0])
    with on_trial(config, fight.db, fight.name, account, is_new=True) as trial:
        if room:
            _require_same_room(fight, config, trial.connection)
    with fight.locked(), config_locked(file):
        document = _polling(fight, account.login, room)
        config = config_of(document, file)
        kept = keep_account(config, fight.db, config.fights[fight.name].forum, trial)
        if document.as_string() != open_document(file, config.language).as_string():
            write_text(file.resolve(), document.as_string())
        if room:
            with fight.transaction():
                fight.posts.rename_thread(fight.settings.rooms[0], config.fights[fight.name].rooms[0])
    return kept


def _polling(fight: Fight, login: str, room: Recognised | None) -> TOMLDocument:
    """The config as it is now, with the fight polled under this login."""
    file, name = fight.config.file, fight.settings.forum
    document = open_document(file, fight.config.language)
    if room:
        document, name = with_forum(document, file, room, login or fight.config.forums[name].login or "", {})
        place = {"forum": name, "rooms": [room.address]} | ({"game": room.game} if room.game else {})
        document["fights"][fight.name].update(place)
    forum = config_of(document, file).forums[name]
    if login and login != forum.login:
        document["forums"][name]["login"] = login
    # A variable that this machine lacks would stand in the way of what the GM has just given.
    if forum.cookie_env and not os.environ.get(forum.cookie_env):
        del document["forums"][name]["cookie_env"]
    document["fights"][fight.name].pop("polling", None)
    return document


def _require_same_room(fight: Fight, config: Config, connection: Connection) -> None:
    """In any other room, all that was imported would look deleted."""
    known = [one for one in fight.posts.of_thread(fight.settings.rooms[0], -inf) if not one.post.deleted][-10:]
    if known:
        there = survey_forum(connection, config.fights[fight.name], known[0].time).posts
        if not {one.forum_id for one in known} & {one.forum_id for one in there}:
            raise BadInputError("setup.other_room")
