"""Signing in to a fight's forum: again, or to begin polling a fight that was made from a page."""

from flask import request

from roundkeeper.config.load import load_config
from roundkeeper.desk.forms import Page, Shown, done, given, page_url
from roundkeeper.fights.fight import Fight
from roundkeeper.setup import signing_in
from roundkeeper.setup.account import Account
from roundkeeper.worker.sweep import sweep


def given_account() -> Account:
    return Account(given("login"), request.form.get("password", ""), given("cookie"))


def show(fight: Fight) -> Shown:
    return {"forum": fight.config.forums[fight.settings.forum], "needs_link": signing_in.needs_link(fight)}


def sign_in(fight: Fight) -> str:
    done("setup.signed_in", kept=signing_in.sign_in(fight, given_account(), given("link")))
    if not fight.settings.polling:
        done("setup.now_polled")
    sweep(load_config(fight.config.file), [fight.name], back_off=False)
    return page_url(fight, "round")


Page("account", "/account", show, sign_in)
