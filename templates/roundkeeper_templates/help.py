"""The command line's help. It is plain text in a file of its own, so that `--help` loads nothing else."""

import tomllib
from pathlib import Path


def help_texts(language: str) -> dict[str, dict[str, str]]:
    """`commands` by name, `parameters` by name or as "command name", and the `usage` errors."""
    return tomllib.loads((Path(__file__).parent / language / "help.toml").read_text(encoding="utf-8"))
