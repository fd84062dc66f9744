"""Short wordings by key. Each language's `phrases/*.toml` files hold them, as Jinja."""

import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Template, pass_context
from jinja2.runtime import Context

from roundkeeper_resolver.records.problems import BadInputError, ProblemError
from roundkeeper_templates.rulebook_words import translated
from roundkeeper_templates.sandbox import Sandbox

HERE = Path(__file__).parent
# Where no phrase words one of these, its name is already a GM's own word.
_NAMED_BY_RULES = ("result", "action", "field", "status", "option")


@cache
def catalogue(language: str) -> dict[str, str]:
    """Every phrase, under the key `section.name`."""
    return {
        f"{section}.{name}": wording
        for file in sorted((HERE / language / "phrases").glob("*.toml"))
        for section, wordings in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for name, wording in wordings.items()
    }


@cache
def _sandbox(language: str) -> Sandbox:
    sandbox = Sandbox(language)
    sandbox.globals.update(helpers(language))
    return sandbox


@cache
def _compiled(language: str, key: str) -> Template:
    return _sandbox(language).from_string(catalogue(language)[key])


@cache
def _constant(language: str, key: str) -> str | None:
    """Most phrases have nothing to fill in, and a page has a thousand."""
    return None if "{" in catalogue(language)[key] else _compiled(language, key).render()


def phrase(language: str, key: str, /, **params: Any) -> str:
    """Plain text: whoever shows it escapes it. The filters take a roster's genders and cases from `name_forms`.

    `labels` are a rulebook's own words by key. They outrank the catalogue, and are never read as Jinja.
    """
    if own := params.get("labels", {}).get(key):
        return translated(language, own)
    section, _, name = key.partition(".")
    if section in _NAMED_BY_RULES and key not in catalogue(language):
        return translated(language, name) if section == "result" else name
    return _constant(language, key) or _compiled(language, key).render(params)


def helpers(language: str) -> dict[str, Callable[..., str]]:
    """The functions by which a template or a phrase uses other phrases."""

    @pass_context
    def nested(context: Context, key: str, /, **params: Any) -> str:
        inherited = {"name_forms": context.get("name_forms", {}), "labels": context.get("labels", {})}
        return phrase(language, key, **inherited | params)

    @pass_context
    def say(context: Context, section: str, event: Mapping[str, Any]) -> str:
        return nested(context, f"{section}.{event['code']}", **{"actor": event["actor"], **event["params"]})

    @pass_context
    def label(context: Context, field: str) -> str:
        return nested(context, f"field.{field}")

    @pass_context
    def field_value(context: Context, field: str, value: Any) -> str:
        if field == "statuses" and isinstance(value, Mapping):
            value = [f"{nested(context, f'status.{name}').lower()} {left}" for name, left in value.items()]
        elif field == "forms" and isinstance(value, Mapping):
            value = list(value.values())
        elif field == "keywords" and isinstance(value, Mapping):
            value = [f"{name} {rank}" for name, rank in value.items()]
        elif (key := f"field_value.{field}_{value}") in context.get("labels", {}) or key in catalogue(language):
            return nested(context, key)
        return nested(context, "voice.value", value=value)

    @pass_context
    def option_value(context: Context, option: str, value: Any) -> str:
        if isinstance(value, Mapping) and value:
            value = [f"{name} — {option_value(context, option, each)}" for name, each in value.items()]
        elif (key := f"option_value.{option}_{value}") in context.get("labels", {}) or key in catalogue(language):
            return nested(context, key)
        return nested(context, "voice.value", value=value)

    return {"phrase": nested, "say": say, "label": label, "field_value": field_value, "option_value": option_value}


def key_at(face: str, language: str, key: str) -> str:
    """A face, such as the desk, words `section.name` its own way as `at_<face>.section_name`."""
    own = f"at_{face}.{key.replace('.', '_')}"
    return own if own in catalogue(language) else key


def explain(language: str, problem: ProblemError, face: str = "") -> str:
    """One message: the file, the place, the fault and its fix."""
    fault = phrase(language, key_at(face, language, problem.code), **problem.params)
    where = list(filter(None, [problem.source, problem.place])) if isinstance(problem, BadInputError) else []
    return ": ".join([*where, fault]) if where else sentence(fault)


def sentence(text: str) -> str:
    """A message is worded to follow its place. One that begins with a file's name or a link keeps its case."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].rstrip(":,").isalpha() else text
