"""Short wordings by key. Each language's `phrases/*.toml` files hold them, as Jinja."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

from roundkeeper_resolver.records.problems import BadInputError, ProblemError

HERE = Path(__file__).parent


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
def _compiled(language: str, key: str) -> Template:
    return ImmutableSandboxedEnvironment(undefined=StrictUndefined).from_string(catalogue(language)[key])


def phrase(language: str, key: str, /, **params: Any) -> str:
    """Plain text: whoever shows it escapes it."""
    return _compiled(language, key).render(params)


def explain(language: str, problem: ProblemError) -> str:
    """One message: the file, the place, the fault and its fix."""
    where = [problem.source, problem.place] if isinstance(problem, BadInputError) else []
    return ": ".join([*filter(None, where), phrase(language, problem.code, **problem.params)])
