"""The fighters and the options as the round starts: the file's, with the GM's rulings applied."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic

from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.records.rounds import MOST_FIGHTERS, RoundFile
from roundkeeper_resolver.records.rulings import (
    Alias,
    Change,
    Declare,
    Dismiss,
    Enter,
    Finish,
    Join,
    Leave,
    Link,
    Rename,
    Ruling,
    SetOptions,
    Undo,
    in_force,
    with_options,
)
from roundkeeper_resolver.rulesets.amounts import amount_in, with_sums
from roundkeeper_resolver.rulesets.protocol import Ruleset
from roundkeeper_resolver.rulesets.renaming import references_in, renamed, under_new_names, with_own_id
from roundkeeper_resolver.turns.groups import folded, is_group
from roundkeeper_resolver.turns.scene import F, Op


def numbered_group(roster: Roster, word: str) -> list[str]:
    """The members of the group that «Гоблины» names, if it names one."""
    members = [name for name in roster.group(word) if name[-1].isdigit()]
    return members if is_group(members) else []


def changed(fighter: F, fields: Mapping[str, Any], place: str = "") -> F:
    """The fighter with these fields set, checked as a roster's are. A new name keeps the posts of the old one."""
    # To say whether a fighter is out takes back their surrender or flight.
    returned = {"withdrew": None} if "out" in fields else {}
    new = fighter.parse(fighter.as_json() | returned | with_sums(fighter, fields, place), place=place)
    if new.name != fighter.name:
        return new.model_copy(update={"authors": [*new.authors, fighter.name]})
    return new


def with_one_spelling(fighters: Iterable[F]) -> list[F]:
    """«Север» and «север» are one side, spelled as it first was."""
    sides: dict[str, str] = {}
    return [
        fighter.model_copy(update={"side": sides.setdefault(folded(fighter.side), fighter.side)})
        if fighter.side
        else fighter
        for fighter in fighters
    ]


def check_names(fighters: Sequence[Fighter]) -> None:
    seen: set[str] = set()
    for place, fighter in enumerate(fighters):
        if folded(fighter.name) in seen:
            raise BadInputError("invalid.duplicate_fighter", place=f"fighters[{place}].name", name=fighter.name)
        seen.add(folded(fighter.name))


class Lineup(Generic[F, Op]):
    """Applies the rulings in order, and refuses one that names what the fight never had."""

    def __init__(self, file: RoundFile, ruleset: Ruleset[F, Op]) -> None:
        self._file, self._ruleset = file, ruleset
        self._places = _places(file.rulings)
        listed = [ruleset.fighter.parse(row, place=f"fighters[{place}]") for place, row in enumerate(file.fighters)]
        check_names(listed)
        # Keyed by the folded name under which each came, so that a rename keeps their place and their rulings.
        self._present = {folded(fighter.name): fighter for fighter in listed}
        self._keys = {key: key for key in self._present}
        self._ever = {fighter.name: fighter for fighter in listed} | _newcomers(file.rulings)
        # A name that a renaming has yet to give, or gave and was undone, still means that fighter.
        self._stands_for = {folded(one.name): one.actor for one in file.rulings if isinstance(one, Rename)}
        self.unused: list[Ruling] = []  # their fighter is not in the round
        self.subjects: dict[str, list[str]] = {}  # by a ruling's id: the lasting ids of those whom it is about
        self._renamings: list[tuple[int, dict[str, str]]] = []  # the ruling's number, and the new names by the old
        self._numbers = {ruling_id: number for number, ruling_id in enumerate(self._places)}
        self.options = self._options()
        applied = [each for ruling in in_force(file.rulings) for each in self._apply(ruling)]
        self.rulings = [kept for ruling in applied if (kept := self._settled(self.in_todays_names(ruling)))]
        self.fighters = {fighter.name: fighter for fighter in with_one_spelling(self._present.values())}
        self.ids = {name: fighter.fighter_id for name, fighter in self.fighters.items() if fighter.fighter_id}
        self._new_names = self._names_since(-1)
        self.file = under_new_names(file, self._new_names)

    def names(self, name: str, place: str) -> list[str]:
        """Whom a ruling means: one fighter, or each of a numbered group. They may have left since."""
        if folded(name) in self._keys or name in self._ever:
            return [name]
        found = self._everyone.find(name)
        if meant := [found.name] if found.name else numbered_group(self._everyone, name):
            return meant
        raise BadInputError("invalid.unknown_fighter", place=place, name=name, candidates=list(found.candidates[:3]))

    def present(self, name: str) -> F | None:
        for _ in self._stands_for:
            if folded(name) in self._keys or folded(name) not in self._stands_for:
                break
            name = self._stands_for[folded(name)]
        return self._present.get(self._keys.get(folded(name), ""))

    def in_todays_names(self, ruling: Ruling) -> Ruling:
        """A ruling stays with the fighters whom it named, whoever has those names by now."""
        if not (names := self._names_since(self._numbers[ruling.id or ""])):
            return ruling
        new = {folded(old): name for old, name in names.items()}
        named = {field: folded(getattr(ruling, field, None) or "") for field in ("actor", "target", "instead_of")}
        update: dict[str, Any] = {field: new[old] for field, old in named.items() if old in new}
        if isinstance(ruling, Change | Enter):
            update["fields"] = ruling.fields | references_in(ruling.fields, self._ruleset.fighter, names)
        elif isinstance(ruling, Join) and (name := names.get(ruling.fighter["name"])):
            update["fighter"] = ruling.fighter | {"name": name}
        return ruling.model_copy(update=update)

    def reused(self) -> dict[str, str]:
        """The names that have passed to another fighter in this round, and what their first bearers are called now."""
        began = {str(row["name"]).strip() for row in self._file.fighters}
        return {old: new for old, new in self._new_names.items() if old in began and old in self.fighters}

    def place(self, ruling: Ruling) -> str:
        return self._places[ruling.id or ""]

    def _names_since(self, number: int) -> dict[str, str]:
        names: dict[str, str] = {}
        for step in (step for at, step in self._renamings if at > number):
            names = step | {old: step.get(name, name) for old, name in names.items()}
        return {old: name for old, name in names.items() if old != name}

    @cached_property
    def _everyone(self) -> Roster:
        return Roster(list(self._ever.values()))

    def _options(self) -> Op:
        options = self._ruleset.options.parse(self._file.options, place="options")
        merged = self._file.options
        for ruling in in_force(self._file.rulings):
            if isinstance(ruling, SetOptions):
                merged = with_options(merged, [ruling])
                options = self._ruleset.options.parse(merged, place=f"{self.place(ruling)}.fields")
        return options

    def _apply(self, ruling: Ruling) -> list[Ruling]:
        """Returns the ruling once for each fighter that it is about."""
        place = self.place(ruling)
        if isinstance(ruling, Join):
            return [self._join(ruling, place)]
        if isinstance(ruling, Dismiss | SetOptions | Finish | Undo):
            return [ruling]
        if isinstance(ruling, Declare):
            self._check_declare(ruling, place)
        if isinstance(ruling, Declare | Enter) and ruling.target:
            targets = self.names(ruling.target, f"{place}.target")
            if len(targets) > 1:
                raise BadInputError("invalid.group_target", place=f"{place}.target", name=ruling.target)
            ruling = ruling.model_copy(update={"target": targets[0]})
        fighters = [fighter for name in self.names(ruling.actor, f"{place}.actor") if (fighter := self.present(name))]
        if not fighters:
            self.unused.append(ruling)
        if isinstance(ruling, Rename) and len(fighters) > 1:
            raise BadInputError("invalid.group_target", place=f"{place}.actor", name=ruling.actor)
        self.subjects[ruling.id or ""] = [fighter.lasting_id for fighter in fighters]
        return [self._apply_to(fighter, ruling, place) for fighter in fighters]

    def _apply_to(self, fighter: F, ruling: Ruling, place: str) -> Ruling:
        key = self._keys[folded(fighter.name)]
        update: dict[str, Any] = {"actor": fighter.name}
        match ruling:
            case Leave():
                del self._present[key]
            case Rename():
                self._rename(fighter, ruling, place)
                update["actor"] = ruling.name
            case Alias() if (namesake := self.present(ruling.word)) and namesake.name != fighter.name:
                raise BadInputError("invalid.alias_taken", place=f"{place}.word", word=ruling.word)
            case Alias() if ruling.word not in fighter.aliases:
                self._present[key] = changed(fighter, {"aliases": [*fighter.aliases, ruling.word]})
            case Link() if ruling.post is None and ruling.author not in fighter.authors:
                self._present[key] = changed(fighter, {"authors": [*fighter.authors, ruling.author]})
            case Change():
                new = changed(fighter, ruling.fields, f"{place}.fields")
                update["fields"] = new.model_dump(mode="json", include=set(ruling.fields))
                if ruling.when == "start":
                    self._enter(key, new, f"{place}.fields.name")
                else:  # what an amount leads to is known only once the round is played
                    update["fields"] |= {
                        field: one for field, one in ruling.fields.items() if amount_in(one) is not None
                    }
            case Enter() if ruling.fields:
                changed(self.present(ruling.target or "") or fighter, ruling.fields, f"{place}.fields")
        return ruling.model_copy(update=update)

    def _rename(self, fighter: F, ruling: Rename, place: str) -> None:
        names, other = {fighter.name: ruling.name}, self.present(ruling.name)
        if other and other is not fighter and folded(other.name) == folded(ruling.name):
            if not ruling.swap:
                raise BadInputError("invalid.name_taken", place=f"{place}.name", name=other.name)
            names[other.name] = fighter.name
            self.subjects[ruling.id or ""].append(other.lasting_id)
        for key, one in self._present.items():
            if references := references_in(dict(one), type(one), names):
                self._present[key] = one.model_copy(update=references)
            if one.name in names:
                self._present[key] = renamed(self._present[key], names[one.name])
                self._keys[folded(names[one.name])] = key
        self._renamings.append((self._numbers[ruling.id or ""], names))

    def _join(self, ruling: Join, place: str) -> Join:
        fighter = self._ruleset.fighter.parse(ruling.fighter, place=f"{place}.fighter")
        fighter = with_own_id(fighter, self._present.values())
        self.subjects[ruling.id or ""] = [fighter.lasting_id]
        if len(self._present) >= MOST_FIGHTERS:
            raise BadInputError("invalid.too_long", place=place, max_length=MOST_FIGHTERS)
        self._enter(place, fighter, f"{place}.fighter.name")
        return ruling.model_copy(update={"fighter": fighter.as_json()})

    def _enter(self, key: str, fighter: F, place: str) -> None:
        name = folded(fighter.name)
        if self._keys.get(name, key) != key and (other := self.present(name)) and folded(other.name) == name:
            raise BadInputError("invalid.duplicate_fighter", place=place, name=fighter.name)
        self._keys[name] = key
        self._present[key] = fighter

    def _check_declare(self, ruling: Declare, place: str) -> None:
        if not (ruling.text or ruling.action or ruling.target):
            raise BadInputError("invalid.empty_declare", place=place)
        if ruling.action and ruling.action not in self._ruleset.actions:
            choices = ", ".join(self._ruleset.actions)
            raise BadInputError("invalid.choice", place=f"{place}.action", value=ruling.action, choices=choices)

    def _settled(self, ruling: Ruling) -> Ruling | None:
        """The ruling under the names that its fighters have now, or None if one of them has left."""
        if isinstance(ruling, Leave):
            return ruling
        update = {}
        for field in ("actor", "target"):
            if name := getattr(ruling, field, None):
                if not (fighter := self.present(name)):
                    self.unused.append(ruling)
                    return None
                update[field] = fighter.name
        return ruling.model_copy(update=update)


def _places(rulings: Sequence[Ruling]) -> dict[str, str]:
    """Each ruling's place in the file, by its id."""
    places: dict[str, str] = {}
    for index, ruling in enumerate(rulings):
        place, ruling_id = f"rulings[{index}]", ruling.id or str(index + 1)
        if ruling_id in places:
            raise BadInputError("invalid.duplicate_id", place=f"{place}.id", value=ruling_id)
        if isinstance(ruling, Undo) and ruling.ruling not in places:
            raise BadInputError("invalid.unknown_ruling", place=f"{place}.ruling", value=ruling.ruling)
        places[ruling_id] = place
    return places


def _newcomers(rulings: Sequence[Ruling]) -> dict[str, Fighter]:
    """Everyone whom a ruling brought in or renamed, even if it was undone."""
    rows = [
        each.fighter if isinstance(each, Join) else each.fields for each in rulings if isinstance(each, Join | Change)
    ]
    rows += [{"name": each.name} for each in rulings if isinstance(each, Rename)]
    names = [name.strip() for row in rows if isinstance(name := row.get("name"), str) and name.strip()]
    return {name: Fighter.model_construct(name=name) for name in names}
