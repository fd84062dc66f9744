import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roundkeeper_resolver.conduct.check import check_post
from roundkeeper_resolver.conduct.roles import Cast
from roundkeeper_resolver.names.roster import Roster
from roundkeeper_resolver.records.fighters import Fighter
from roundkeeper_resolver.records.posts import Post

FIGHTERS = [
    Fighter(name="Радомир", side="Дружина"),
    Fighter(name="Злата", side="Дружина"),
    Fighter(name="Топор", side="Дружина"),
    Fighter(name="Мирон", side="Дружина", out=True),
    Fighter(name="Кощей", side="Нечисть"),
    Fighter(name="Яга", side="Нечисть"),
]
ATTACK = "Радомир замахнулся на Кощея."
LEAK = "Меч пробил Кощею грудь, и тот рухнул замертво"
HINT = "Его палец не дрогнул, а прицел был точен."
SCENERY = "Над болотом висел туман. Пахло тиной и дымом. Радомир поправил шлем. До рассвета оставался час.\n"
ORDERS = (
    "Злата, обойди избу слева, спрячься за колодцем и жди, пока Яга выйдет на крыльцо. Топор, возьми факел, "
    "подожги сарай и беги к мосту. Потом оба возвращайтесь к дубу, встаньте спиной к спине и держите тропу, "
    "а если станет совсем худо, уходите через брод и ждите меня на том берегу до самого утра."
)


def check(text="", *, targets=("Кощей",), bonus="possible", **fields):
    post = Post.parse({"id": "1", "character": "Радомир", "text": text, **fields})
    return check_post(post, Cast(FIGHTERS[0], Roster(FIGHTERS), targets, bonus))


def codes(text="", **fields):
    return [breach.code for breach in check(text, **fields)]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (LEAK, "result_leak"),
        ("Радомир ударил Кощея, но тот легко увернулся.", "result_leak"),
        (f"{ATTACK} Второго удара не потребовалось.", "result_leak"),
        (f"{ATTACK} Выпало 3.", "result_leak"),
        (f"{LEAK}. Не останавливаясь, Радомир нанёс второй удар, уже по Яге.", "bonus_attack_leak"),
        (f"{ATTACK}\n— Злата, подсоби мне с Кощеем!", "assist_request"),
        (f"{ATTACK}\nОфф: давайте в следующем раунде все бьём Ягу, у неё нет брони.", "meta_tactics"),
        (f"— {ORDERS}", "long_orders"),
        (f"Радомир крикнул: «{ORDERS}»", "long_orders"),
        (ORDERS, "long_orders"),
        (f"Радомир обернулся к своим. - {ORDERS}", "long_orders"),
    ],
)
def test_a_story_gets_one_finding_for_one_mistake(text, code):
    assert codes(text) == [code]


@pytest.mark.parametrize(
    "text",
    [
        "",
        ATTACK,
        "Радомир ударил Кощея, надеясь снести ему голову.",
        "— Злата, бери Ягу! Кощей мой!",
        "— Боги, помогите мне одолеть его!",
        "Мирон лежал мёртвый, с пробитой грудью.",
        "В прошлом раунде Радомир промахнулся по Кощею.",
        "Radomir raises his sword and charges. The fog is thick, and the night is cold.",
        "— Знаешь, Кощей, я шёл к тебе три года через леса и горы, стоптал семь пар сапог и всё думал, каким ты "
        "окажешься. Мне рассказывали про великана в чёрной короне, а передо мной сидит тощий старик на сундуке.",
        "— Бегите, псы, пока целы! Бросайте оружие и молитесь своим гнилым богам, потому что я иду за вами, и не "
        "будет вам ни пощады, ни могилы. Запомните моё имя и передайте его там, куда я вас отправлю!",
        "— Злата, помнишь, как мы с тобой в детстве бегали на это болото за клюквой? Ты тогда провалилась по пояс, "
        "а я тащил тебя и ревел. Знаешь, если выберемся, я всё-таки женюсь. Не смейся, я серьёзно.",
        "— Садитесь, гости дорогие, снимайте шубы и грейтесь у печки. Отведайте пирога, возьмите груздей, налейте себе "
        "квасу да расскажите толком, что нынче делается в городе, почём там овёс и здоров ли наш старый воевода.",
        SCENERY * 20 + ATTACK,
    ],
)
def test_what_the_rules_allow_is_not_flagged(text):
    assert codes(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Выкинул девятку, Кощею хватит", ["result_leak"]),
        ("Кощея я убил, можете по нему не бить", ["result_leak"]),
        ("Предлагаю сперва всем бить Ягу, а Кощея оставить на потом", ["meta_tactics"]),
        ("Злата, кинь мне помощь, одному не пробить", ["assist_request"]),
        ("А если выпало 10, раж обязателен?", []),
        ("В прошлом раунде выкинул 2, до сих пор обидно", []),
        ("По правилам при крутизне 8 нужна семёрка на кубе", []),
        ("Подбираю оружие Мирона", []),
        ("Напишу завтра, сегодня сдаю отчёт", []),
    ],
)
def test_talk_is_checked_alike_wherever_it_stands_and_before_any_roll(text, expected):
    assert codes(text, channel="discussion", targets=()) == expected
    assert codes(comment=text) == expected
    assert codes(private=[{"recipients": ["Злата"], "text": text}]) == expected


def test_the_words_at_fault_are_found_in_a_long_post_with_markup():
    text = f"[i]{SCENERY * 10}[/i]{ATTACK} Меч [b]пробил[/b] Кощею грудь, и тот рухнул замертво. {SCENERY}"
    (breach,) = check(text)
    assert (breach.field, breach.evidence, breach.edited_out) == ("text", LEAK, False)
    assert text[slice(*breach.span)] == LEAK.replace("пробил", "[b]пробил[/b]")


@pytest.mark.parametrize(
    "mood", ["Странный был день.", "Хороший был ром, ямайский.", "Где-то за три дома звякнуло окно.", "Кощей напирал."]
)
def test_what_merely_follows_the_attack_is_no_hint(mood):
    assert codes(f"{ATTACK} {mood}") == []


def test_a_hint_about_the_blow_is_possible_and_gives_way_to_a_plain_result():
    assert [(one.code, one.confidence) for one in check(f"{ATTACK} {HINT}")] == [("result_leak", "possible")]
    assert [one.evidence for one in check(f"{ATTACK} {HINT} {LEAK}.")] == [LEAK]


@pytest.mark.parametrize(
    "text",
    [
        "Выкинул 17",
        "Выпало 87, увы",
        "выпала двадцатка!",
        "У меня 11 на кубах",
        "На d20 3",
        "Выбросила сорок два из 100",
    ],
)
def test_a_roll_of_any_dice_can_be_stated(text):
    assert [(one.code, one.confidence) for one in check(comment=text)] == [("result_leak", "likely")]


@pytest.mark.parametrize("text", ["За ночь выпало 20 сантиметров снега.", "Он выбросил два пустых магазина."])
def test_a_number_of_things_is_no_roll(text):
    assert codes(text) == []


@pytest.mark.parametrize("text", ["убил " * 3000, "Кощея не убил мимо кровь если куб. " * 300, "я" * 5000])
def test_repeated_words_do_not_overflow_the_scores(text):
    assert set(codes(text)) <= {"result_leak", "bonus_attack_leak"}


def test_a_private_block_is_named_by_its_place():
    (breach,) = check(private=[{"text": "Привет!"}, {"text": "У меня на кубе 9"}])
    assert (breach.field, breach.confidence) == ("private.1.text", "likely")


def test_orders_a_little_over_the_limit_are_only_possible():
    assert [breach.confidence for breach in check("— " + " ".join(ORDERS.split()[:34]))] == ["possible"]
    assert [breach.confidence for breach in check(f"— {ORDERS}")] == ["likely"]


def test_quoted_text_is_not_checked_and_struck_out_text_is():
    assert codes(f"[quote]{LEAK}[/quote]{ATTACK}") == []
    assert codes(f"{ATTACK} [s]{LEAK}[/s]") == ["result_leak"]


def test_what_only_the_gm_reads_is_not_checked():
    assert codes(LEAK, channel="private") == []
    assert codes(master_message="Бью Кощея. Выкинул 9") == []


def test_a_message_that_everyone_reads_may_declare_and_may_not_leak():
    assert codes(master_message="Бью Кощея. Выкинул 9", message_public=True) == ["result_leak"]
    assert codes(master_message="Бью Кощея, если десятка, вторым бью Ягу", message_public=True) == []


def test_a_leak_that_was_edited_out_is_still_shown():
    assert [(one.evidence, one.edited_out) for one in check(ATTACK, versions=[{"text": LEAK}])] == [(LEAK, True)]
    assert [one.edited_out for one in check(f"{LEAK}!", versions=[{"text": LEAK}])] == [False]


def test_a_hint_is_no_leak_from_one_who_does_not_attack():
    assert codes(HINT) == ["result_leak"]
    assert codes(HINT, targets=()) == []


def test_an_attack_on_the_second_target_tells_of_the_bonus_attack():
    assert codes("Радомир замахнулся мечом на Ягу, целя в голову.", bonus="made") == ["bonus_attack_leak"]
    assert codes(ATTACK, bonus="made") == []


@pytest.mark.parametrize("bonus", ["made", "possible"])
@pytest.mark.parametrize(
    "move",
    [
        "Затем, не останавливаясь, он двинулся к Яге.",
        "Потом развернулся к Яге с мечом в руке.",
        "И сразу бросился к следующему врагу.",
        "После этого он перевёл взгляд на Ягу.",
        "Следом шагнул в сторону Яги.",
    ],
)
def test_a_move_toward_another_enemy_is_no_bonus_attack(move, bonus):
    assert codes(f"{ATTACK} {move}", bonus=bonus) == []


def test_a_common_noun_is_not_the_fighter_who_bears_it():
    text = "Радомир ударил, и топор раскроил Кощею череп."
    assert [(breach.code, breach.confidence) for breach in check(text)] == [("result_leak", "likely")]


PIECES = [
    "Кощея",
    "убил",
    "выпало 9",
    "— ",
    "«",
    "»",
    "[b]",
    "[quote]",
    "[/quote]",
    "\n",
    ". ",
    " ",
    "))",
    "İ",
    "\u200b",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join))
def test_any_text_gives_spans_inside_itself(text):
    for breach in check(text):
        assert 0 <= breach.span[0] < breach.span[1] <= len(text)
        assert text[breach.span[0]] == breach.evidence[0]


@pytest.mark.parametrize("change", [{"side": "Нечисть"}, {"out": True}, {"name": "Радмила"}])
def test_the_same_post_is_judged_anew_when_the_roster_changes(change):
    post = Post.parse({"id": "1", "character": "Радомир", "comment": "Злата, помоги мне с Кощеем!"})
    others = [one.model_copy(update=change) if one.name == "Злата" else one for one in FIGHTERS]
    first, same, other = (Cast(FIGHTERS[0], Roster(each), ["Кощей"]) for each in (FIGHTERS, FIGHTERS, others))
    assert check_post(post, first) == check_post(post, same)
    assert len({first, same, other}) == 2
