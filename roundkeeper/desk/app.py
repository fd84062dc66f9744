"""Puts the desk's pages, guards and wording together."""

import mimetypes
from datetime import datetime

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException
from werkzeug.routing import BaseConverter

from roundkeeper.desk import context, forms, guards, live, markup
from roundkeeper.desk.context import Desk, told, words
from roundkeeper.desk.pages import blueprints
from roundkeeper.desk.plain_words import without_markup
from roundkeeper.desk.posts import roll_text
from roundkeeper.failures import as_problem, needs_sign_in, section_of
from roundkeeper_scraper.limits import MOST_BYTES
from roundkeeper_templates.phrases import sentence

# A saved page, and the form around it.
LARGEST_REQUEST = MOST_BYTES + 2**20


class _FightName(BaseConverter):
    """A fight's name may hold a slash, and a path's segment may not."""

    def to_url(self, value: str) -> str:
        return super().to_url(value.replace("~", "~0").replace("/", "~1"))

    def to_python(self, value: str) -> str:
        return value.replace("~1", "/").replace("~0", "~")


def create_app(desk: Desk) -> Flask:
    # Windows may call a script plain text, which a browser then refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.extensions["desk"] = desk
    app.config.update(
        SECRET_KEY=guards.derived(desk.token, "messages"),
        SESSION_COOKIE_NAME=f"{guards.cookie_name(desk.token)}-messages",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=LARGEST_REQUEST,
        MAX_FORM_MEMORY_SIZE=LARGEST_REQUEST,
    )
    app.url_map.converters["name"] = _FightName
    app.before_request(guards.admit)
    app.after_request(guards.harden)
    app.register_error_handler(Exception, _failure)
    for blueprint in (*blueprints, live.pages):
        app.register_blueprint(blueprint)
    _equip_templates(app, desk)
    return app


def _equip_templates(app: Flask, desk: Desk) -> None:
    jinja = app.jinja_env
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.globals.update(
        t=words,
        told=told,
        language=context.language,
        csrf_token=guards.csrf_token,
        typed=forms.typed,
        as_of=forms.as_of,
        page_url=forms.page_url,
        needs_sign_in=needs_sign_in,
        section_of=section_of,
        is_demo=desk.players is not None,
    )
    jinja.filters.update(
        bbcode=markup.as_html, without_markup=without_markup, sentence=sentence, moment=_moment, roll=roll_text
    )


def _moment(moment: datetime | str) -> str:
    return context.config().shown(datetime.fromisoformat(moment) if isinstance(moment, str) else moment)


def _failure(error: Exception) -> ResponseReturnValue:
    if isinstance(error, guards.RefusedError):
        # A stranger is shown nothing of the desk, and could not load its style anyway.
        return render_template("refused.html", message=words(error.reason)), error.code or 403
    if isinstance(error, HTTPException):
        message = words("desk.http_error", status=error.code, megabytes=(request.max_content_length or 0) // 2**20 - 1)
        return render_template("failure.html", message=message), error.code or 400
    problem = as_problem(error)
    return render_template("failure.html", message=told(problem)), 500 if problem.code == "app.bug" else 409
