"""A roster begins with the forum's names, and the GM's own table may call «Мира Вереск» just «Мира»."""

from collections.abc import Sequence

from roundkeeper.config.table import folded
from roundkeeper.setup.cells import Cells, Line
from roundkeeper_resolver.names.words import split_words


def with_forum_names(old: Sequence[Line], new: Sequence[Line]) -> tuple[list[Line], dict[str, str]]:
    """Keeps what tells a fighter's posts. Also gives each old name that became an alias, by the new one."""
    before, after = ({folded(line.cells.get("name", "")): line.cells for line in lines} for lines in (old, new))
    gone = [cells for name, cells in before.items() if name not in after]
    come = [cells for name, cells in after.items() if name not in before]
    has_players = any("player" in line.cells for line in new)
    lines, renamed = [], {}
    for line in new:
        cells, was = dict(line.cells), before.get(folded(line.cells.get("name", "")))
        if was is None and (alike := _only_match(cells, gone)) and _only_match(alike, come):
            was = alike
            renamed[cells["name"]] = was["name"]
            if folded(was["name"]) not in folded(cells.get("aliases", "")):
                cells["aliases"] = "; ".join(filter(None, (cells.get("aliases"), was["name"])))
        if was and "player" in was and not has_players and line.origin is None:
            cells["player"] = was["player"]
        lines.append(Line(cells, line.origin))
    return lines, renamed


def _only_match(cells: Cells, others: Sequence[Cells]) -> Cells | None:
    matches = [other for other in others if _may_be_one(cells, other)]
    return matches[0] if len(matches) == 1 else None


def _may_be_one(first: Cells, second: Cells) -> bool:
    shorter, longer = sorted(
        ({word.key for word in split_words(one.get("name", ""))} for one in (first, second)), key=len
    )
    players = {folded(one["player"]) for one in (first, second) if "player" in one}
    is_group = any("count" in one for one in (first, second)) or any(map(str.isdecimal, longer - shorter))
    return bool(shorter) and shorter <= longer and len(players) < 2 and not is_group
