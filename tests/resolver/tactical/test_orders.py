"""How the GM runs the NPCs."""

import pytest

from tests.resolver.tactical.arena import HIT, play, post, rats


def targets(played):
    """The first letter of each rat's target, or a dash."""
    steps = [played.steps(f"Крыса {number}") for number in range(1, 6)]
    return "".join(own[-1][1][0] if own and len(own[-1]) > 1 else "-" for own in steps)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Кусают Лину", "ЛЛЛЛЛ"),
        ("1–3 на Лину, остальные на Торвальда", "ЛЛЛТТ"),
        ("1, 2 и 5 бьют Лину; 3-4 — Торвальда", "ЛЛТТЛ"),
        ("первая и вторая бьют Лину, а остальные Торвальда", "ЛЛТТТ"),
        ("Крысы 2-3 атакуют Торвальда\nКрыса 5: по Лине", "-ТТ-Л"),
        ("Крыса 1 и Крыса 4 бьют Лину. Прочие пропускают ход", "Л--Л-"),
        ("с 1 по 4 на Торвальда, 5 на Лину", "ТТТТЛ"),
        ("Все атакуют: двое Лину, трое Торвальда", "ЛЛТТТ"),
        ("половина на Лину, остальные на Торвальда", "ЛЛЛТТ"),
        ("1) подходят 2) бьют Лину", "ЛЛЛЛЛ"),
    ],
)
@pytest.mark.parametrize("way", ["post", "gm", "ruling", "orders"])
def test_one_order_splits_among_a_group(text, wanted, way):
    given = {
        "post": {},
        "gm": {},
        "ruling": {"rulings": [{"kind": "declare", "actor": "Крысы", "text": text}]},
        "orders": {"orders": [{"actor": "Крысы", "text": text}]},
    }[way]
    posts = {"post": [post("Крысы", text)], "gm": [post("Мастер", text if "Крыс" in text else f"Крысы: {text}")]}
    played = play(*posts.get(way, []), more=rats(5), **given)
    assert targets(played) == wanted
    assert {code for code, _ in played.findings} == {"missing_roll"}


def test_a_rat_with_no_share_is_awaited_and_a_fallen_one_is_not_blamed():
    pack = rats(5)
    pack[0]["hp"] = 0
    played = play(post("Крысы", "1-3 пропускают ход"), more=pack)
    assert ([name for name in played.outcome.waiting_for if "Крыса" in name], played.findings) == (
        ["Крыса 4", "Крыса 5"],
        [],
    )


@pytest.mark.parametrize(
    ("author", "text"),
    [
        ("Мастер", "Орк: бью Лину\nГоблин: стреляю в Торвальда"),
        ("Мастер", "[b]Орк[/b] — по Лине. Гоблин — по Торвальду."),
        ("Мастер", "Орк бьёт Лину, а Гоблин стреляет в Торвальда"),
        ("Мастер", "Орк\nбей Лину\n\nГоблин\nстреляет в Торвальда"),
        ("Орк", "Бью Лину\nГоблин: стреляю в Торвальда"),
    ],
)
def test_one_message_gives_several_npcs_their_orders_and_their_damage(author, text):
    played = play(
        post(author, text, "2d6 1,1 урон Гоблина", "2d6 6,6"),
        post("Лина", "Пас", "1d10 1"),
        post("Торвальд", "Пас", "1d10 1"),
    )
    assert (played.lost, played.findings, played.outcome.waiting_for) == ({"Лина": 12, "Торвальд": 2}, [], ["Тролль"])


def test_the_gms_other_words_order_nobody_and_are_pointed_out():
    played = play(post("Мастер", "Не забыть про ловушку\nЛина: стреляет в Орка", text="Орк бьёт Лину."))
    assert (played.outcome.declarations, played.findings, played.outcome.says_more) == ([], [], ["1"])


def test_a_groups_damage_rolls_are_dealt_in_order():
    played = play(
        post("Крысы", "1 на Лину, 2 на Торвальда", "1d6 2", "1d6 5"),
        post("Лина", "Пас", "1d10 1"),
        post("Торвальд", "Пас", "1d10 1"),
        more=rats(2),
    )
    assert played.lost == {"Лина": 2, "Торвальд": 5}


def test_a_ruling_outranks_a_post_and_a_post_an_announced_order_even_after_a_roll():
    orders = [{"actor": "Орк", "text": "бьёт Лину"}]
    assert play(post("Орк", "", text="Орк ревёт."), orders=orders).steps("Орк") == [("attack", "Лина")]
    posted = play(post("Орк", "Бью Лину", "2d6 1,1"), post("Мастер", "Орк: бью Торвальда"), orders=orders)
    assert posted.steps("Орк") == [("attack", "Торвальд")]
    assert posted.ruled({"kind": "declare", "actor": "Орк", "text": "пас"}).steps("Орк") == [("pass",)]


def test_any_rat_means_the_first_standing_once_the_gm_allows_it():
    posts = post("Лина", "Стреляю в любую крысу", *HIT), post("Торвальд", "Бью любую крысу", *HIT)
    asked = play(*posts, more=rats(3, hp=5))
    assert asked.findings == [("ambiguous_target", "Лина"), ("ambiguous_target", "Торвальд")]
    allowed = asked.ruled(asked.outcome.findings[0].fixes[0])
    assert (allowed.lost, allowed.findings) == ({"Крыса 1": 5, "Крыса 2": 5}, [])


@pytest.mark.parametrize(
    ("words", "struck"),
    [
        ("крысам 1–3", (1, 2, 3)),
        ("крысам 1 и 4", (1, 4)),
        ("второй и третьей крысе", (2, 3)),
        ("всем крысам", (1, 2, 3, 4)),
    ],
)
def test_a_player_names_several_of_a_group(words, struck):
    played = play(post("Лина", f"Подавление по {words}"), more=rats(4))
    assert played.steps("Лина") == [("suppress", *(f"Крыса {number}" for number in struck))]


def test_what_the_summary_announces_becomes_the_next_rounds_orders():
    announce = [
        {"kind": "announce", "actor": "Крысы", "text": "1-2 на Лину, остальные на Торвальда"},
        {"kind": "announce", "actor": "Орк", "text": "крадучись бьёт Лину"},
        {"kind": "announce", "actor": "Гоблин", "text": "стреляет в Лину"},
    ]
    shot = post("Лина", "Стреляю в крысу 1", *HIT)
    first = play(shot, more=rats(5, hp=5), Гоблин={"hidden": True}, rulings=announce)
    assert "Крыса 2 и Орк атакуют Лину.\nКрыса 3, Крыса 4 и Крыса 5 атакуют Торвальда." in first.summary
    assert "крадучись" not in first.summary
    assert "Гоблин" not in first.summary
    second = first.next_round()
    assert (targets(second), second.steps("Гоблин")) == ("-ЛТТТ", [("attack", "Лина")])
    assert "Орк и Крыса 2 атакуют Лину." in second.call


@pytest.mark.parametrize(
    ("actor", "text"), [("Орк", "танцует"), ("Орк", "бьёт"), ("Орк", "..."), ("Лина", "стреляет в Орка")]
)
def test_an_announcement_that_cannot_be_told_is_reported(actor, text):
    played = play(rulings=[{"kind": "announce", "actor": actor, "text": text}])
    assert (played.findings, played.outcome.public.announced) == ([("unclear_announcement", actor)], [])
