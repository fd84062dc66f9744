"""What stands in the editor of a fight's rules, and all that it can start from.

Each text is stored as it is typed, under its own digest, so two tabs cannot overwrite one another.
"""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from roundkeeper import clock
from roundkeeper.config.rules import Rules, is_file
from roundkeeper.fights.fight import Fight, rules_in
from roundkeeper.operations.rulebooks import examine
from roundkeeper.setup.rule_sources import text_of
from roundkeeper.setup.rules import rulebooks_in
from roundkeeper.store.rule_texts import RuleText
from roundkeeper.store.rules import RulesRow
from roundkeeper_resolver.rulesets.registry import RULESETS
from roundkeeper_resolver.rulesets.rulebook.loading import TACTICAL, shipped_text
from roundkeeper_templates.phrases import phrase

MOST_KEPT = 30


@dataclass(frozen=True)
class Start:
    kind: str  # "fight", "shipped", "blank", "file" or "kept"
    name: str
    text: str
    saved: datetime | None = None

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.name}"


def digest(text: str) -> str:
    return sha256(text.strip().encode()).hexdigest()[:16]


def tidied(text: str) -> str:
    """As it would be read back from a file."""
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text.lstrip("\ufeff")))


def title_in(text: str) -> str:
    found = re.search(r"""(?m)^ *(?:title|extends) *= *["']([^"'\n]*)""", text.partition("\n[")[0])
    return found[1][:60] if found else ""


def is_edit_of(old: str, new: str) -> bool:
    """Whether most of the old text's lines are still there."""
    lines = {line for line in map(str.strip, old.split("\n")) if line and not line.startswith("[")}
    return 2 * len(lines.intersection(map(str.strip, new.split("\n")))) >= len(lines) - 1


def text_for(fight: Fight, rules: Rules) -> str:
    if rules.name == TACTICAL:
        return phrase(fight.config.language, "rule_text.tactical") + "\n"
    return shipped_text(rules.name) if rules.name else rules.text


def rules_for(fight: Fight, text: str) -> Rules:
    """Rules that ship go by their name for as long as their text is unchanged."""
    same = (name for name in RULESETS if text_for(fight, Rules(name)).strip() == text.strip())
    return Rules(name) if (name := next(same, "")) else Rules(text=text)


def text_in_force(fight: Fight) -> str | None:
    """None until the fight has begun."""
    stored = RulesRow.latest(fight.db, fight.name)
    return text_for(fight, rules_in(stored)) if stored else None


def text_named(fight: Fight) -> str | None:
    """That of the config's `ruleset`, be it broken or not yet accepted. None if there is none."""
    named = fight.settings.ruleset
    if is_file(named):
        return text_of(fight.config, named)
    return text_for(fight, Rules(named)) if named in RULESETS else None


def own_text(fight: Fight) -> str:
    return text_named(fight) or text_in_force(fight) or _blank(fight)


def in_editor(fight: Fight) -> RuleText:
    """What the GM left there. A text that they had not changed follows the fight's."""
    last = next(iter(RuleText.of(fight.db, fight.name)), None)
    if last and last.id != last.base:
        return last
    text = own_text(fight)
    return _row(fight, text, digest(text), text_in_force(fight) or "", last.typed if last else {})


def keep(fight: Fight, text: str, *, base: str = "", continues: str = "", typed: dict[str, str]) -> RuleText:
    """Makes it the editor's text, in place of the one that it `continues` unless most of that is gone."""
    row = _row(fight, text, base or digest(own_text(fight)), "", typed)
    with fight.transaction():
        rows = RuleText.of(fight.db, fight.name)
        earlier = next((one for one in rows if one.id == continues), None)
        if earlier and is_edit_of(earlier.text, text):
            rows.remove(earlier)
            earlier.forget(fight.db)
        for one in rows[MOST_KEPT - 1 :]:
            one.forget(fight.db)
        last_sound = earlier.sound if earlier else (text_in_force(fight) or own_text(fight)) if continues else ""
        return row.save(fight.db, number=rows[0].number + 1 if rows else 1, sound=row.sound or last_sound)


def starts(fight: Fight) -> list[Start]:
    config, own = fight.config, {"in_force": text_in_force(fight), "named": text_named(fight)}
    found = [Start("fight", name, text) for name, text in own.items() if text]
    found = list({digest(one.text): one for one in reversed(found)}.values())[::-1]
    found += [Start("shipped", name, text_for(fight, Rules(name))) for name in RULESETS]
    found.append(Start("blank", "", _blank(fight)))
    found += [Start("file", name, text_of(config, name) or "") for name in rulebooks_in(config.file.parent)]
    known = {digest(""), in_editor(fight).id, *(digest(one.text) for one in found)}
    kept = [one for one in RuleText.of(fight.db, fight.name) if one.id not in known]
    return found + [Start("kept", one.id, one.text, one.saved) for one in kept]


def _blank(fight: Fight) -> str:
    return phrase(fight.config.language, "rule_text.blank") + "\n"


def _row(fight: Fight, text: str, base: str, last_sound: str, typed: dict[str, str]) -> RuleText:
    sound = text if examine(text, fight.config.language).book else last_sound
    return RuleText(
        fight=fight.name, id=digest(text), number=0, saved=clock.now(), text=text, base=base, sound=sound, typed=typed
    )
