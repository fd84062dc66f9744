"""Reads a roster table as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from roundkeeper_resolver.bbcode import without_controls
from roundkeeper_resolver.records.base import nearest
from roundkeeper_resolver.records.problems import BadInputError

Columns = Mapping[str, Sequence[str]]
_SEPARATORS = ";,\t|"
_LINES_ABOVE_HEADER = 30
_FORMULA_SIGNS = "=+-@＝＋－＠"
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
# Columns that a GM keeps for themselves. Any other unknown header may be a misspelt one, and is refused.
_IGNORED = {
    *("№", "номер", "заметки", "примечание", "примечания", "комментарий", "комментарии", "описание", "ссылка"),
    *("n", "no", "id", "note", "notes", "comment", "comments", "remarks", "description", "link"),
}
_TOTALS = {"итого", "итог", "всего", "сумма", "total", "sum"}


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by field; empty cells are left out


def folded(text: str) -> str:
    return " ".join(text.casefold().replace("ё", "е").replace("_", " ").split())


def field_by_header(columns: Columns) -> dict[str, str]:
    return {folded(header): field for field, headers in columns.items() for header in (field, *headers)}


def read_table(text: str, columns: Columns, *, own_fields: bool = False) -> list[Row]:
    """With `own_fields`, an unknown header is itself a field."""
    fields = field_by_header(columns)
    lines, place = _with_header(text, fields)
    header = lines[place][1]
    layout = _layout(header, _with_own(header, fields) if own_fields else fields)
    rows = [row for line, cells in lines[place:] if cells != header and (row := _row(line, cells, layout)).cells]
    if rows and header_key(next(iter(rows[-1].cells.values()))) in _TOTALS:
        rows.pop()
    return rows


def read_grid(text: str, columns: Columns) -> tuple[list[list[str]], int]:
    """Every cell, a title and notes too, and the place of the header's line."""
    lines, place = _with_header(text, field_by_header(columns))
    return [cells for _, cells in lines], place


def is_note(header: str) -> bool:
    """Whether rules with no `own_fields` pass this column by."""
    return header_key(header) in ("", *_IGNORED) or header.startswith("#")


def _with_header(text: str, fields: Mapping[str, str]) -> tuple[list[tuple[int, list[str]]], int]:
    separator = max(_SEPARATORS, key=lambda candidate: _known_headers(text, candidate, fields))
    lines = [(line, cells) for line, cells in _lines(text, separator) if not "".join(cells).startswith("```")]
    # A title may read «Персонаж» too, so a line that has other headers beside it comes first.
    found = (place for least in (2, 1) for place, (_, cells) in enumerate(lines) if _is_header(cells, fields, least))
    if (place := next(found, None)) is None:
        raise BadInputError("roster.no_header")
    return lines, place


def write_table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """CSV that a Russian spreadsheet opens, with no cell taken for a formula."""
    out = io.StringIO()
    guarded = [[_guarded(cell) for cell in row] for row in (headers, *rows)]
    csv.writer(out, delimiter=";", lineterminator="\n").writerows(guarded)
    return out.getvalue()


def _guarded(cell: str) -> str:
    # A bare carriage return is not quoted, and a spreadsheet begins a new row at it.
    cell = cell.replace("\r", "\n")
    return "'" + cell if _begins_as_formula(cell) and not re.fullmatch(r"[+-][0-9]+", cell) else cell


def _unguarded(cell: str) -> str:
    cell = without_controls(" ".join(cell.split())).strip()
    return cell[1:].lstrip() if cell.startswith("'") and _begins_as_formula(cell) else cell


def _begins_as_formula(cell: str) -> bool:
    """Apostrophes are passed over too, so that a cell's own is guarded and not taken for the guard."""
    for char in cell:
        if unicodedata.category(char)[0] not in "ZCM" and char not in f"'{_BLANK_LETTERS}":
            return char in _FORMULA_SIGNS
    return False


def _lines(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cell.count("\n") and cell.count(separator) > 3 for cell in cells):
                raise BadInputError("roster.quote", line=reader.line_num)
            yield reader.line_num, [_unguarded(cell) for cell in cells]
    except csv.Error:
        raise BadInputError("roster.quote", line=reader.line_num) from None


def header_key(cell: str) -> str:
    return folded(cell).strip(" :*.")


def _known_headers(text: str, separator: str, fields: Mapping[str, str]) -> int:
    top = text.split("\n", _LINES_ABOVE_HEADER)[:_LINES_ABOVE_HEADER]
    return max(sum(header_key(cell.strip(' "')) in fields for cell in line.split(separator)) for line in top)


def _is_header(cells: list[str], fields: Mapping[str, str], least: int) -> bool:
    named = {fields.get(header_key(cell)) for cell in cells} - {None}
    return "name" in named and len(named) >= least


def _with_own(header: list[str], fields: Mapping[str, str]) -> dict[str, str]:
    own = {header_key(cell): cell.strip(" :*") for cell in header if not cell.startswith(("#", "№"))}
    return {key: field for key, field in own.items() if key} | dict(fields)


def _layout(header: list[str], fields: Mapping[str, str]) -> list[str | None]:
    """Each column's field: "" for one that is ignored, and None for one with no header."""
    layout: list[str | None] = []
    for column, cell in enumerate(header):
        key = header_key(cell)
        if key in fields and fields[key] in layout:
            raise BadInputError("roster.column_twice", header=cell)
        if key not in fields and not is_note(cell):
            raise BadInputError("roster.unknown_column", header=cell, nearest=nearest(key, fields))
        # A first column with no header is the spreadsheet's own numbering.
        layout.append(fields.get(key, "") if key or column == 0 else None)
    return layout


def _row(line: int, cells: list[str], layout: list[str | None]) -> Row:
    filled = {}
    for column, cell in enumerate(cells):
        field = layout[column] if column < len(layout) else None
        if cell and field is None:
            raise BadInputError("roster.stray_cell", line=line, value=cell[:60])
        if field and cell not in ("", "-", "–", "—"):
            filled[field] = cell
    return Row(line, filled)
