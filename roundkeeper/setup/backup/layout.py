"""What a backup's zip holds. Unpacked, it is a folder that roundkeeper can run in."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from pydantic import AwareDatetime, BaseModel

from roundkeeper.config.rules import is_file

FORMAT = 1
MANIFEST, CONFIG, DATABASE = "backup.json", "config.toml", "roundkeeper.db"
REPLACED = "before-restore"  # the folder, beside the config, for what each restore replaced
LARGEST_BACKUP = 256 * 2**20
# By key of a fight. The first is given to a file that has none of them.
SUFFIXES = {"roster": (".csv", ".tsv", ".txt"), "ruleset": (".toml", ".txt"), "templates": ()}
_PLAIN_PART = re.compile(r'[^.~\\:*?"<>|\x00-\x1f][^\\:*?"<>|\x00-\x1f]{0,119}(?<![. ])')


class Manifest(BaseModel):
    format: int
    version: str  # of roundkeeper
    made: AwareDatetime
    files: list[str]  # rosters, rulebooks and templates
    moved: int  # how many of them stood elsewhere than the backup's config says
    addresses_left_out: int  # of notifications


def named_paths(tables: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each fight's table, with each of its keys that names a file or a folder."""
    for fight in tables.get("fights", {}).values():
        for key in SUFFIXES:
            if key in fight and (key != "ruleset" or is_file(str(fight[key]))):
                yield fight, key


def is_plain(name: str, suffixes: tuple[str, ...] = ()) -> bool:
    """It leads to a visible place inside the config's folder, on any system, and to nothing of roundkeeper's own."""
    parts = name.split("/")
    is_inside = all(_PLAIN_PART.fullmatch(part) and not PureWindowsPath(part).is_reserved() for part in parts)
    is_ours = parts[0].casefold() in (CONFIG, REPLACED) or parts[0].casefold().startswith((DATABASE, f"{CONFIG}."))
    return is_inside and not is_ours and (not suffixes or PurePosixPath(name).suffix.lower() in suffixes)
