"""Under any rules, nothing on the Russian desk is a key, a code or English."""

import re

import pytest
from jinja2 import nodes

from roundkeeper.demo.play import play
from roundkeeper.demo.stage import staged
from roundkeeper_resolver.rulesets.registry import RULESETS
from roundkeeper_templates.phrases import catalogue, key_at
from roundkeeper_templates.sandbox import Sandbox
from tests.app.desk.latin import latin_in_text, latin_on
from tests.app.desk.visitor import Visitor, desk_for
from tests.app.table import PLAYERS, ROSTER

ROUND = "/fights/demo/"
# The sections that word a round, a decision or a refusal of one.
OF_A_ROUND = {"kind", "finding", "note", "trace", "ruling", "refused", "changed", "entry", "log", "step", "roster"}
OF_A_ROUND |= {"field", "field_value", "action", "result", "voice", "tactical", "debt", "ruling_form", "remedy"}
OWN = ["bridge", *PLAYERS.values()]
ODD_WORDS = ["Бью жирного", "Жонглирую факелами и ухожу за бочку", "Помогаю себе. А сколько у него хитов?"]


class Walk:
    def __init__(self, stage):
        self.stage, self.gm, self.found = stage, Visitor(desk_for(stage.config.file)), {}
        self.own = [fighter["player"] for fighter in stage.script["fighters"] if "player" in fighter]
        self.own.append("roster.old-1.csv")
        self.players = [fighter["name"] for fighter in stage.script["fighters"] if "player" in fighter]

    def read(self, page):
        for word in latin_on(page.html, self.own):
            near = re.search(rf".{{0,60}}{re.escape(word)}.{{0,40}}", page.text("body"))
            self.found.setdefault(word, f"{page.path}: {near and near[0]}")
        return page

    def open(self, path=""):
        return self.read(self.gm.open(ROUND + path))

    def decide(self, page, form, button="Записать", **typed):
        return self.read(page.press(button, f'form:has([name="form"][value="{form}"])', **typed))


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_fight_is_told_in_russian(ruleset):
    with staged(ruleset, "ru") as stage:
        list(play(stage, stop_in_round=min(2, len(stage.script["rounds"]))))
        walk = Walk(stage)
        odd = zip(walk.players[::-1], ODD_WORDS, strict=False)
        stage.post([{"by": name, "text": words, "message": words, "rolls": [{"faces": [3]}]} for name, words in odd])
        draft = walk.open("draft")
        page = walk.read(walk.open().press("Опросить форум"))
        walk.read(draft.press("Утвердить"))
        if page.html.select('[value="fix"]'):
            page = walk.read(page.press("", 'form:has([value="fix"])'))
        walk.decide(page, "deadline", "Сохранить", when="когда-нибудь")
        walk.decide(page, "deadline", "Сохранить", when="+2 часа")

        own = walk.open(f"fighter?who={walk.players[0]}")
        walk.decide(own, "declare", text="Пропускаю ход", step="0")
        walk.decide(own, "outcome", step="много", success="true")
        walk.decide(own, "rename", "Переименовать", name=walk.players[-1])
        fields = [option["value"] for option in own.html.select('form:has([value="change"]) [name="field"] option')]
        for field, value in [(fields[1], "ерунда"), (fields[2], "+2"), ("out", "ерунда"), ("cover", "полное")]:
            own = walk.decide(own, "change", field=field, value=value) if field in fields else own
        walk.read(own.press("Игрок в отъезде"))
        stage.post([{"by": walk.players[0], "text": "Я вернулся", "message": "Пропускаю ход"}])
        walk.read(walk.open().press("Опросить форум"))

        walk.decide(walk.open("roster"), "sheet", "Сохранить", **{"cell.gender": "ж"})
        walk.decide(walk.open("roster"), "sheet", "Сохранить", **{"cell.gender": "ерунда"})
        table = "Имя;Пол\nКто-то;средне"
        walk.decide(walk.open("roster"), "paste", "Заменить", table=table)
        for path in ("", "draft", "history"):
            walk.open(path)
        assert walk.found == {}


def test_the_phrases_of_a_round_have_no_keys():
    phrases, sandbox, found = catalogue("ru"), Sandbox("ru"), {}
    for key in (key_at("desk", "ru", key) for key in phrases if key.partition(".")[0] in OF_A_ROUND):
        source = re.sub(r"d\{\{ die", "{{ die", phrases[key])
        tree = sandbox.parse(source)
        quoted = [node.value for node in tree.find_all(nodes.Const) if re.search("[а-я]", str(node.value))]
        found[key] = latin_in_text(" ".join([*quoted, *(node.data for node in tree.find_all(nodes.TemplateData))]))
    assert {key: words for key, words in found.items() if words} == {}


def test_a_broken_roster_is_told_by_its_line_and_column(table, gm):
    table.poll()
    table.write_roster(ROSTER.replace("7+", "много"))
    page = gm.open("/fights/bridge/")
    assert "Состав, строка 3: Крутизна: нужно целое число" in page.text()
    assert [latin_on(each.html, OWN) for each in (page, page.follow("Состав"))] == [[], []]


@pytest.mark.parametrize(("ruleset", "title"), [("tactical", "Тактический бой"), ("freeform", "Свободная игра")])
def test_changed_rules_are_told_by_their_title(table, gm, ruleset, title):
    table.post("Бьорн", "Атакую Клаву", 3)
    table.poll()
    table.configure(ruleset=ruleset)
    table.run("poll")
    page = gm.open("/fights/bridge/")
    assert (title in page.text("#needs"), latin_on(page.html, OWN)) == (True, [])
