"""The manual names everything that a GM can meet, and both languages word all of it."""

import re
from pathlib import Path

import pytest

from roundkeeper import cli
from roundkeeper.config.roster import columns_of
from roundkeeper.config.settings import DeskSettings, FightSettings, ForumSettings, Settings
from roundkeeper_resolver.rulesets.registry import RULESETS
from roundkeeper_scraper.registry import ENGINES
from roundkeeper_templates.phrases import catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
PACKAGES = ("roundkeeper", "resolver", "scraper", "templates")


def unnamed(names, page=None):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8") if page else MANUAL
    return [name for name in names if not re.search(rf"`(\[|[^`\n]* )?{re.escape(name)}(?![\w-])", text)]


def commands(group):
    for name, command in group.commands.items():
        yield name, command
        if hasattr(command, "commands"):
            yield from commands(command)


@pytest.mark.parametrize("language", ["ru", "en"])
def test_every_command_and_flag_has_help_and_a_place(language):
    found = list(commands(cli.build(language)))
    assert all(command.help and all(parameter.help for parameter in command.params) for _, command in found)
    assert unnamed([name for name, _ in found], "commands.md") == []
    flags = {flag for _, command in found for one in command.params for flag in one.opts if flag.startswith("--")}
    assert unnamed(flags) == []


def test_every_config_key_has_a_place():
    tables = (Settings, DeskSettings, ForumSettings, FightSettings)
    assert unnamed([key for table in tables for key in table.model_fields], "config.md") == []
    assert unnamed(ENGINES, "forums.md") == []


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_option_and_roster_column_has_a_place(ruleset):
    assert unnamed([*RULESETS[ruleset].options.model_fields, *columns_of(RULESETS[ruleset])]) == []


def test_every_finding_has_a_place_and_a_short_name():
    codes = [key.removeprefix("finding.") for key in catalogue("ru") if key.startswith("finding.")]
    assert len(codes) > 30
    assert unnamed(codes) == []
    assert [code for code in codes if f"kind.{code}" not in catalogue("ru")] == []


def test_every_phrase_that_the_code_names_is_worded_in_both_languages():
    assert catalogue("ru").keys() == catalogue("en").keys()
    source = "\n".join(file.read_text(encoding="utf-8") for name in PACKAGES for file in (ROOT / name).rglob("*.py"))
    named = re.findall(r'(?:Error|invalid|say|words|require_yes|phrase)\(\s*(?:[\w.]+, )?"(\w+\.\w+)"', source)
    assert len(named) > 100
    assert set(named) - catalogue("ru").keys() == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in targets if anchor and anchor not in anchors(file)] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_quick_start_names_what_the_desk_has():
    named = re.findall(r"«([^»]+)»", (ROOT / "docs/ru/quick-start.md").read_text(encoding="utf-8"))
    wordings = "\n".join(catalogue("ru").values())
    assert len(named) > 20
    assert [label for label in named if label not in wordings] == []
