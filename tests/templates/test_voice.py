from datetime import timedelta

import pytest

from roundkeeper_resolver.bbcode import plain, tokens
from roundkeeper_resolver.records.problems import BadInputError
from roundkeeper_templates.phrases import explain
from roundkeeper_templates.render import Frame, Voice
from tests.resolver.skirmish.table import (
    FIGHTERS,
    d10,
    fighters,
    play,
    post,
    round_file,
)

RU = Voice("ru", "skirmish")
HOSTILE = ["[img]http://example.org[/img]", "[/noparse][quote]", "[qu\u200bote]\x01quote]", "[", "quote]"]


def summary(*posts, frame=None, **fields):
    return plain(RU.summary(play(*posts, **fields).public, frame or Frame())).text


def overriding(folder, **files):
    for name, source in files.items():
        (folder / f"{name}.j2").write_text(source, encoding="utf-8")
    return Voice("ru", "skirmish", folder)


def test_the_summary_tells_the_round():
    text = summary(
        post("Бьорн", "Атакую Клаву", d10(7)),
        post("Ульф", "Помогаю Бьорну"),
        post("Клава", "Атакую Олафа", d10(7)),
        post("Олаф", "Подбираю оружие Жоры"),
        post("Вася", "Атакую Хальвдана", d10(7)),
        post("Петя", "Пропускаю ход"),
        frame=Frame(timedelta(hours=48)),
    )
    for line in (
        "Бьорн при поддержке Ульфа нападает на Клаву. Клава выбыла из боя.",
        "Олаф подбирает оружие Жоры (+4).",
        "Петя пропускает ход.",
        "Сигрун не сделала ход.",
        "Потери: Клава.",
        "Броня Олафа повреждена (2 → 1).",
        "Вася — цель уже выбыла.",
        "Олаф — крутизна 10+, оружие +4, броня 1",
        "Раунд 2. Срок на заявки — 48 часов.",
        "Бьорн → Клава: 7 + 2 оружие + 3 помощь Ульфа − 1 броня = 11 ≥ 8, цель выбывает",
    ):
        assert line in text.splitlines()


def test_the_rosters_gender_and_forms_beat_the_guess():
    roster = fighters(Вася={"gender": "f", "forms": {"acc": "Василису", "dat": "Василисе"}})
    text = summary(post("Бьорн", "Атакую Васю", d10(9)), fighters=roster)
    assert "Василис" in text
    assert "Вася выбыла" in text or "Вася выведена" in text


@pytest.mark.parametrize(
    ("sides", "face", "words"),
    [(("Север", "Юг"), 1, "Победа за стороной «Юг»"), ((None, None), 1, "Победила Клава"), ((None, None), 9, "ничья")],
)
def test_the_end_of_the_fight(sides, face, words):
    pair = [{"name": name, "side": side, "coolness": 8} for name, side in zip(("Бьорн", "Клава"), sides, strict=True)]
    attacks = post("Бьорн", "Атакую Клаву", d10(face)), post("Клава", "Атакую Бьорна", d10(9))
    text = summary(*attacks, fighters=pair, frame=Frame(timedelta(days=1), secret="s3cr3t"))
    assert (words in text, "s3cr3t" in text, "Срок" in text) == (True, True, False)


def test_armor_is_not_said_to_save_someone_who_falls():
    text = summary(post("Бьорн", "Атакую Клаву", d10(6)), post("Ульф", "Атакую Клаву", d10(9)))
    assert "Клаву, но не пробивает броню." in text


def test_the_losses_follow_the_gms_last_word():
    rulings = [
        {"kind": "change", "actor": name, "fields": {"out": name == "Петя"}, "when": "end"} for name in ("Вася", "Петя")
    ]
    assert "Потери: Петя." in summary(post("Бьорн", "Атакую Васю", d10(9)), rulings=rulings)


@pytest.mark.parametrize("language", ["ru", "en"])
def test_every_ruling_is_worded_for_the_gm_and_in_the_summary(language):
    rulings = [
        {"kind": "declare", "actor": "Бьорн", "text": "бью Васю, пароль ландыш"},
        {"kind": "draw", "actor": "Бьорн"},
        {"kind": "accept", "actor": "Ульф"},
        {"kind": "void", "actor": "Олаф"},
        {"kind": "outcome", "actor": "Сигрун", "target": "Петя", "success": True, "text": "Мост рушится."},
        {"kind": "redeclare", "actor": "Клава", "post": "1"},
        {"kind": "change", "actor": "Клава", "fields": {"armor": 2, "player": "ландыш"}},
        {"kind": "join", "fighter": {"name": "Эйрик", "coolness": 8}},
        {"kind": "leave", "actor": "Жора"},
        {"kind": "alias", "actor": "Вася", "word": "ландыш"},
        {"kind": "link", "actor": "Вася", "author": "ландыш"},
        {"kind": "options", "fields": {"rage_chains": False}},
        {"kind": "dismiss", "finding": "x"},
        {"kind": "undo", "ruling": "13"},
    ]
    voice, file = Voice(language, "skirmish"), round_file(post("Клава"), rulings=rulings)
    assert len({voice.ruling(ruling) for ruling in file.rulings}) == len(rulings)
    view = play(post("Клава"), rulings=rulings).public
    assert [event.code for event in view.rulings] == [ruling["kind"] for ruling in rulings[:9]]
    text = voice.summary(view)
    assert ("Мост рушится." in text, "ландыш" in text) == (True, False)


def test_the_report_has_evidence_fixes_and_a_note_with_no_control_characters():
    outcome = play(post("Бьорн", "Атакую \x1b[31m толстого", d10(9), text="Бьорн бросился на Васю."))
    report = RU.report(outcome)
    assert "\x1b" not in report
    for part in (outcome.findings[0].id, "толстого", "1. Бьорн: атака → Вася", "Перебрасывать не нужно", "Ждём: Бьорн"):
        assert part in report


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_stays_text(name):
    def tags(fighter):
        view = play(fighters=[*FIGHTERS, {"name": fighter, "side": "Юг" + fighter, "coolness": 8}]).public
        return [token.tag for token in tokens(RU.summary(view)) if token.tag not in (None, "noparse")]

    assert tags(name) == tags("Эйрик")


@pytest.mark.parametrize(
    "source",
    [
        "{% for each in fighters %}[b]{{ each.name }}[/b]{% endfor %}",
        "[b]{{ fighters | map(attribute='name') | join | safe }}[/b]",
        "{% macro bold(text) %}[b]{{ text }}[/b]{% endmacro %}{{ bold(fighters[0].name) }}",
        "{{ '[b]' ~ fighters[0].name | upper ~ '[/b]' }} [{{ fighters[-1].name }}",
    ],
)
def test_an_override_is_safe_with_no_filter(tmp_path, source):
    view = play(fighters=[{"name": name, "coolness": 8} for name in HOSTILE]).public
    assert {token.tag for token in tokens(overriding(tmp_path, summary=source).summary(view))} == {None, "b", "noparse"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_an_override_can_replace_one_block(tmp_path, encoding):
    source = '{% extends "default/summary.j2" %}\r\n{% block heading %}Сага, глава {{ round }}\r\n{% endblock %}'
    (tmp_path / "summary.j2").write_bytes(source.encode(encoding))
    voice = Voice("ru", "skirmish", tmp_path)
    voice.check()
    text = voice.summary(play().public)
    assert (text.splitlines()[0], "В строю" in text) == ("Сага, глава 1", True)


def test_the_note_to_a_player_can_be_overridden(tmp_path):
    outcome = play(post("Бьорн", "Атакую Клаву"))
    note = overriding(tmp_path, note="Привет! {{ text }}").note(outcome.findings[0], outcome)
    assert note == "Привет! " + RU.note(outcome.findings[0], outcome)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("{% if %}", "syntax"),
        ("{{ round | nonsense }}", "syntax"),
        ("{% if finished %}{{ findings }}{% endif %}", "unknown_variable"),
        ("{{ fighters.posts }}", "undefined"),
        ("{{ round / 0 }}", "failed"),
        ("{{ round.__class__.__mro__ }}", "forbidden"),
        ("{{ fighters.append(1) }}", "forbidden"),
        ("{% include '../config.toml' %}", "not_found"),
        ("{{ 'ы' * 10 ** 9 }}", "too_large"),
    ],
)
def test_a_broken_override_is_one_message_with_its_file_and_line(tmp_path, line, code):
    with pytest.raises(BadInputError) as raised:
        overriding(tmp_path, summary=f"Итоги\n{line}").check()
    assert raised.value.code == f"template.{code}"
    assert explain("ru", raised.value).startswith(f"{tmp_path / 'summary.j2'}:2: ")


def test_the_output_is_capped(tmp_path):
    voice = overriding(tmp_path, summary="{% for a in range(99999) %}{{ 'ы' * 99999 }}{% endfor %}")
    with pytest.raises(BadInputError, match="too_large"):
        voice.summary(play().public)


def test_a_missing_folder_or_a_misnamed_file_is_not_passed_over(tmp_path):
    with pytest.raises(BadInputError, match="no_folder"):
        Voice("ru", "skirmish", tmp_path / "none").check()
    (tmp_path / "summary.j2.txt").write_text("Итоги", encoding="utf-8")
    with pytest.raises(BadInputError, match="misnamed"):
        Voice("ru", "skirmish", tmp_path).check()
