"""Words any failure as one message."""

import os
import re
import traceback
from pathlib import Path

from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_templates.phrases import explain, key_at, phrase

# Parameters that a caller may add to any problem on its way up, each for one more sentence.
_AFTERWORDS = ("saved_page", "stays_approved", "kept_text", "share_room")
DESK = "desk"  # the face with wordings of its own
# Their place is a key of the config, and the desk's wording says where to mend them.
_PLACED_IN_WORDS = ("forum.", "config.unset", "config.notify", "config.no_start_post")
_KEYS_BY_SECTION = {
    "general": "title",
    "rooms": "rooms summary_rooms private_rooms discussion game",
    "start": "start first_round",
    "timing": "deadline remind_before",
    "reminders": "reminders quiet_hours private_notes missed_limit",
    "publishing": "publish auto_approve dice",
    "options": "options",
    "forum": "forum polling engine url login",
    "notify": "notify",
    "pace": "language timezone schedule",
}
_SECTIONS = {key: section for section, keys in _KEYS_BY_SECTION.items() for key in keys.split()}
_CONFIG_PLACE = re.compile(
    rf"(?:(?:fights|forums)\.[^[]+?\.|(?=notify|language|timezone|schedule))(?P<key>{'|'.join(_SECTIONS)})(?:[.[].*)?"
)
# What signing in again, perhaps as someone else, may mend.
_OF_THE_ACCOUNT = {
    "app.refused_before",
    "config.unset",
    *(f"forum.{code}" for code in ("session_lost", "no_credentials", "wrong_password", "login_is_email", "banned")),
    *(f"forum.{code}" for code in ("cookie_expired", "cookie_not_remembered", "bad_cookie", "cookie_only")),
    *(f"forum.{code}" for code in ("two_factors", "unknown_account", "not_master", "no_master_voice", "no_access")),
}


def as_problem(error: Exception) -> ProblemError:
    if isinstance(error, ProblemError):
        return error
    if os.environ.get("ROUNDKEEPER_DEBUG"):
        traceback.print_exception(error)
    # Its own text may quote a post, so only its kind and its place are told.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return ProblemError("app.bug", kind=type(error).__name__, where=f"{Path(frame.filename).name}:{frame.lineno}")


def needs_sign_in(problem: ProblemError) -> bool:
    return problem.code in _OF_THE_ACCOUNT


def section_of(problem: ProblemError) -> str | None:
    """For a fault of the config, the section of the settings page in which it is mended."""
    if not isinstance(problem, BadInputError) or not (found := _CONFIG_PLACE.fullmatch(problem.place)):
        return None
    return _SECTIONS[found["key"]] if problem.source else None


def message_of(language: str, problem: ProblemError, face: str = "") -> str:
    if face and problem.code.startswith(_PLACED_IN_WORDS):
        problem = ProblemError(problem.code, **problem.params)
    elif face and (section := section_of(problem)):
        code = "settings.options_unfit" if section == "options" else problem.code
        place = phrase(language, "settings.place", section=section)
        problem = BadInputError(code, source=place, **problem.params)
    keys = [key_at(face, language, f"afterword.{key}") for key in _AFTERWORDS if key in problem.params]
    return " ".join([explain(language, problem, face), *(phrase(language, key, **problem.params) for key in keys)])
