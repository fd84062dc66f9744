"""The rules in an editor, beside the same in plain words. Every button first keeps what was typed."""

import re
from io import BytesIO
from pathlib import Path

from flask import abort, g, jsonify, render_template, request, send_file
from flask.typing import ResponseReturnValue

from roundkeeper.config.files import as_text
from roundkeeper.config.rules import is_file
from roundkeeper.desk.context import config, language, named_fight, reread_config, words
from roundkeeper.desk.forms import Action, Page, Shown, done, fight_pages, given, page_url, uploaded
from roundkeeper.desk.rule_views import editor_parts, values_in
from roundkeeper.fights.fight import Fight
from roundkeeper.operations.rulebooks import examine
from roundkeeper.setup.roster import roster_fault
from roundkeeper.setup.rule_change import accept_text, bring_up_to_date
from roundkeeper.setup.rule_sources import sharing
from roundkeeper.setup.rule_texts import Start, in_editor, keep, starts, text_in_force, text_named, tidied, title_in
from roundkeeper.setup.rules import rules_fault
from roundkeeper.setup.snippets import SNIPPETS, snippet, with_snippet, without_examples
from roundkeeper.store.rule_texts import RuleText
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_resolver.rulesets.rulebook.checks.toml_syntax import LONGEST_BOOK
from roundkeeper_templates.rulebook_words import translated

PARTS = ("state", "mistakes", "telling", "cast", "answerer", "trial", "values", "review")


def show(fight: Fight) -> Shown:
    bring_up_to_date(fight)
    named, text, in_force = fight.settings.ruleset, text_named(fight), text_in_force(fight)
    groups: dict[str, list[tuple[str, str]]] = {}
    for one in starts(fight):
        groups.setdefault("shipped" if one.kind == "blank" else one.kind, []).append((one.key, _label(one)))
    trouble = "missing" if text is None else "broken" if rules_fault(fight.config, fight.name) else ""
    if not trouble and in_force is not None and in_force != text:
        trouble = "differs"
    labels = fight.ruleset.labels if in_force or not trouble else {"ruleset": ""}
    return {
        **editor_parts(fight, g.get("kept") or in_editor(fight)),
        "starts": groups,
        "title": translated(language(), labels.get("ruleset", words("ruleset.tactical"))),
        "file": named if is_file(named) else "",
        "shared_with": sharing(fight, named) if is_file(named) else [],
        "trouble": trouble,
        "has_begun": in_force is not None,
        "snippets": {kind: snippet(language(), kind) for kind in SNIPPETS},
    }


def check(fight: Fight) -> str:
    _keep(fight)
    return page_url(fight, "rules", _anchor="mistakes")


def trial(fight: Fight) -> str:
    _keep(fight)
    return page_url(fight, "rules", _anchor="try")


def start(fight: Fight) -> str:
    chosen = next((one for one in starts(fight) if one.key == given("start")), None)
    _keep(fight)
    if chosen is None:
        raise BadInputError("rules_page.no_start")
    return _open(fight, chosen.text, _label(chosen))


def revert(fight: Fight) -> str:
    _keep(fight)
    return _open(fight, text_in_force(fight) or text_named(fight) or "", words("rule_start.in_force"))


def upload(fight: Fight) -> str:
    _keep(fight)
    if not (data := uploaded("rulebook")):
        raise BadInputError("rules_page.no_file")
    name = (request.files["rulebook"].filename or "")[:100]
    text = as_text(data, Path(name))
    if len(text) > LONGEST_BOOK:
        raise BadInputError("rulebook.too_large", source=name, limit=LONGEST_BOOK)
    return _open(fight, text, name)


def download(fight: Fight) -> str:
    return page_url(fight, "rules_file", text=_keep(fight).id)


def inserting(kind: str) -> Action:
    def insert(fight: Fight) -> str:
        kept, near = _keep(fight), int(given("line")) if re.fullmatch("[0-9]{1,7}", given("line")) else 1
        text, line = with_snippet(kept.text, language(), kind, near)
        keep(fight, text, base=kept.base, continues=kept.id, typed=kept.typed)
        return page_url(fight, "rules", _anchor=f"line-{line}")

    insert.__name__ = f"insert_{kind}"
    return insert


def drop_examples(fight: Fight) -> str:
    kept = _keep(fight)
    failed = [one.line for one in examine(kept.text, language()).mistakes if one.course]
    keep(fight, without_examples(kept.text, failed), base=kept.base, typed=kept.typed)
    done("rules_page.examples_dropped")
    return page_url(fight, "rules")


def accept(fight: Fight) -> str:
    kept = _keep(fight)
    accepted = accept_text(fight, kept.text, values_in(kept.typed), given("seen"))
    reread_config()
    keep(fight, kept.text, typed={key: value for key, value in kept.typed.items() if not key.startswith("value.")})
    done("rules_page.mended" if accepted.is_in_force else "desk.rules_accepted")
    return page_url(fight, "roster" if roster_fault(fight.config, fight.name) else "rules")


@fight_pages.post("/rules/check")
def rules_check(name: str) -> ResponseReturnValue:
    """The page's parts for the text as it is being typed."""
    with named_fight(name) as fight:
        kept = _keep(fight)
        bring_up_to_date(fight)
        shown = editor_parts(fight, kept)
        parts = {part: render_template(f"rules/{part}.html", fight=fight, **shown) for part in PARTS}
        return jsonify(kept=kept.id, faulty=shown["faulty"], parts=parts)


@fight_pages.get("/rules.toml")
def rules_file(name: str) -> ResponseReturnValue:
    """The text that was asked for, or else the fight's own."""
    with named_fight(name) as fight:
        asked = [one.text for one in RuleText.of(fight.db, name) if one.id == request.args.get("text")]
        text = asked[0] if asked else text_in_force(fight) or text_named(fight) or abort(404)
    stem = " ".join(re.findall(r"[\w-]+", title_in(text))) or "rules"
    return send_file(BytesIO(text.encode()), "application/toml", as_attachment=True, download_name=f"{stem}.toml")


def _keep(fight: Fight) -> RuleText:
    typed = {key: given(key) for key in request.form if key.startswith(("try.", "value.")) and given(key)}
    text = tidied(request.form["text"])
    g.kept = kept = keep(fight, text, base=given("base"), continues=given("kept"), typed=typed)
    return kept


def _open(fight: Fight, text: str, label: str) -> str:
    keep(fight, text, typed={})
    is_set_aside = any(one.key == f"kept:{g.kept.id}" for one in starts(fight))
    done("rules_page.opened", label=label, is_set_aside=is_set_aside)
    return page_url(fight, "rules")


def _label(one: Start) -> str:
    if one.kind == "shipped":
        return words("rule_start.tactical" if one.name == "tactical" else f"shipped.{one.name}")
    saved = config().shown(one.saved) if one.saved else ""
    key = one.name if one.kind == "fight" else one.kind
    return words(f"rule_start.{key}", name=one.name, title=title_in(one.text), saved=saved)


Page(
    "rules",
    "/rules",
    show,
    check,
    trial,
    start,
    revert,
    upload,
    download,
    drop_examples,
    accept,
    *map(inserting, SNIPPETS),
)
