"""Where the GM is notified. No token or password goes back to the browser."""

from flask import request

from roundkeeper.desk.forms import Shown, done, given, not_done
from roundkeeper.desk.settings.section import Section, saved
from roundkeeper.fights.fight import Fight
from roundkeeper.setup import notifications


def show(fight: Fight) -> Shown:
    return {"addresses": notifications.listed(fight.config)}


def add_telegram(fight: Fight) -> None:
    _add(fight, notifications.telegram(given("token"), given("chat")))


def add_email(fight: Fight) -> None:
    password, is_encrypted = request.form.get("password", ""), not given("unencrypted")
    _add(fight, notifications.email(given("sender"), password, given("to"), given("server"), is_encrypted=is_encrypted))


def add_address(fight: Fight) -> None:
    _add(fight, given("address"))


def remove_address(fight: Fight) -> None:
    notifications.remove_address(fight.config, given("address"))
    saved("notify.removed")


def send_test(fight: Fight) -> None:
    for address, is_delivered in notifications.send_test(fight.config):
        if is_delivered:
            done("notify.delivered", address=address)
        else:
            not_done("notify.undelivered", address=address)


def _add(fight: Fight, url: str) -> None:
    notifications.add_address(fight.config, url)
    saved("notify.added")


SECTION = Section("notify", show, (add_telegram, add_email, add_address, remove_address, send_test), is_shared=True)
