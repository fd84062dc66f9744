"""The fight's rooms of each kind, and which of them get the summary."""

from flask import request

from roundkeeper.desk.forms import Shown, given
from roundkeeper.desk.markup import web_address
from roundkeeper.desk.settings.section import Section, saved
from roundkeeper.fights.fight import Fight
from roundkeeper.setup import fight_rooms
from roundkeeper.setup.changing import fight_keys, stamp_of
from roundkeeper_resolver.records.posts import Channel


def show(fight: Fight) -> Shown:
    own, rooms = fight_rooms.own_discussion(fight), fight_rooms.rooms_of(fight)
    counts = fight.posts.count_by_thread()
    return {
        "rooms": {
            channel: [{"address": one, "link": web_address(one), "posts": counts.get(one, 0)} for one in addresses]
            for channel, addresses in rooms.items()
        },
        "own": own,
        "own_is_off": own is not None and own not in rooms["discussion"],
        "stamp": stamp_of(fight.config, fight_keys(fight.name, ["summary_rooms"])),
    }


def add_room(fight: Fight) -> None:
    channels: dict[str, Channel] = {"private": "private", "discussion": "discussion"}
    saved("settings.room_added", fight_rooms.add_rooms(fight, channels.get(given("channel"), "game"), given("link")))


def add_own_discussion(fight: Fight) -> None:
    saved("settings.room_added", fight_rooms.add_own_discussion(fight))


def remove_room(fight: Fight) -> None:
    saved("settings.room_removed", fight_rooms.remove_room(fight, given("room")))


def save_summary_rooms(fight: Fight) -> None:
    fight_rooms.set_summary_rooms(fight, request.form.getlist("summary_room"), given("stamp"))
    saved()


SECTION = Section("rooms", show, (add_room, add_own_discussion, remove_room, save_summary_rooms))
