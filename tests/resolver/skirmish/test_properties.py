"""What holds of any round."""

from hypothesis import given, settings
from hypothesis import strategies as st

from roundkeeper_resolver.records.rounds import RoundFile
from roundkeeper_resolver.resolve import resolve
from roundkeeper_templates.render import Voice
from tests.resolver.skirmish.table import (
    FIGHTERS,
    accepted,
    codes,
    d10,
    play,
    round_file,
    ruled,
    version,
)

SECRET = "ландыш"
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)
names = st.sampled_from([fighter["name"] for fighter in FIGHTERS])
targets = st.sampled_from(["Бьорна", "Ульфа", "Клаву", "Васю", "Петю", "Жору", "Сигрун", "толстого", SECRET, ""])
forms = st.sampled_from(
    [
        "Атакую {}",
        "Помогаю {}",
        "Подбираю оружие {}",
        "Пропускаю ход",
        "Боевой раж: атакую {}",
        "{}",
        "Атакую Клаву. Если десятка, вторым бью {}",
        "Атакую {} и помогаю Ульфу",
    ]
)
messages = st.just("") | st.builds(
    lambda form, target, more: form.format(target) + more, forms, targets, st.sampled_from(["", f". Пароль: {SECRET}"])
)
rolls = st.builds(
    d10, st.sampled_from([1, 5, 7, 9, 10, 10, 10, 11]), targets, dice=st.sampled_from(["1d10", "1d10", "1d10+3", "1d6"])
)
versions = st.builds(lambda message, thrown: version(message, *thrown), messages, st.lists(rolls, max_size=3))
posts = st.builds(
    lambda character, last, earlier, deleted: {"character": character, **last, "versions": earlier, "deleted": deleted},
    names,
    versions,
    st.lists(versions, max_size=2),
    st.sampled_from([False, False, False, True]),
)
rounds = st.builds(
    lambda listed, dice, seed: round_file(*listed, dice=dice, seed=seed),
    st.lists(posts, min_size=2, max_size=10),
    st.sampled_from(["forum", "forum", "roundkeeper"]),
    st.integers(0, 99).map(str),
)


@seeded
@given(rounds, st.randoms(use_true_random=False))
def test_s2_reordering_posts_changes_nothing_but_s7_and_d7(file, random):
    """Each fighter's own posts keep their order (D7), and who gets a contested weapon (S7) is left out."""
    authors = [each.character for each in file.posts]
    random.shuffle(authors)
    queues = {name: iter([each for each in file.posts if each.character == name]) for name in authors}
    first, second = resolve(file), resolve(file.model_copy(update={"posts": [next(queues[name]) for name in authors]}))
    assert (accepted(first), first.waiting_for, first.winner) == (accepted(second), second.waiting_for, second.winner)
    assert codes(first) == codes(second)
    assert [each | {"weapon": 0} for each in first.fighters] == [each | {"weapon": 0} for each in second.fighters]
    if "pickup_contested" not in codes(first):
        assert first.fighters == second.fighters
        assert {each.id for each in first.findings} == {each.id for each in second.findings}


@seeded
@given(rounds)
def test_the_outputs_fighters_are_valid_input(file):
    standing = resolve(file).fighters
    assert play(fighters=standing).fighters == standing


@seeded
@given(rounds)
def test_an_exported_round_gives_the_same_outcome(file):
    assert resolve(RoundFile.parse(file.as_json())) == resolve(file)


@seeded
@given(rounds, st.sampled_from(["ru", "en"]))
def test_no_master_message_reaches_a_public_post(file, language):
    outcome, voice = resolve(file), Voice(language, "skirmish")
    views = outcome.public.model_dump_json() + outcome.waiting.model_dump_json()
    public = views + voice.summary(outcome.public) + voice.reminder(outcome.waiting, None) + voice.call(outcome.waiting)
    assert SECRET not in public
    assert "толст" not in public
    report = voice.report(outcome)
    assert all(finding.id in report for finding in outcome.findings)


@seeded
@given(rounds, st.data())
def test_every_fix_can_be_applied_and_changes_something(file, data):
    outcome = resolve(file)
    if fixes := [fix for finding in outcome.findings for fix in finding.fixes]:
        fixed = resolve(ruled(file, data.draw(st.sampled_from(fixes))))
        assert fixed != outcome
        assert "ruling_stale" not in codes(fixed)
