import pytest

from roundkeeper_resolver.conduct.sentences import Name, split_sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Шаг. Ещё шаг!\nУдар", ["шаг", "еще шаг", "удар"]),
        ("— Стой! — крикнул он. — Назад!", ["стой крикнул он", "назад"]),
        ("ну и бросок))) ладно! :( пока", ["ну и бросок ))", "ладно :(", "пока"]),
        ("а " * 41, [" ".join("а" * 40), "а"]),
    ],
)
def test_sentences(text, sentences):
    assert [sentence.text for sentence in split_sentences(text, [])] == sentences


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("— Стой, — сказал он, — назад.\nТишина.", "стой назад"),
        ("- Левый - твой", "левый твой"),
        ("Он крикнул: — Стой!", "стой"),
        ('Он крикнул "стой" и «назад», а потом упал', "стой назад"),
        ("Всё, что он знал, — это из-за книг", ""),
    ],
)
def test_speech(text, spoken):
    words = [word for sentence in split_sentences(text, []) for word in sentence.words]
    assert " ".join(word.text for word in words if word.spoken) == spoken


def test_a_name_becomes_one_word_whatever_it_holds():
    names = [Name(0, 2, "actor", subject=True), Name(8, 17, "target", subject=False)]
    (sentence,) = split_sentences("Ян бьёт Дж. Смита", names)
    assert (sentence.text, sentence.span) == ("<actor> бьет <target/>", (0, 17))
