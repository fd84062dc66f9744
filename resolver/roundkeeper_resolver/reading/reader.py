"""Reads a text as steps. The stages, for «Мщу за Жору, бью Клаву. Если она выбыла, то Васю»:

tokens      words, names and numbers, each with its grammar and classes (with `dictionary`, `homonyms` and `groups`)
clauses     «Мщу за Жору» | «бью Клаву» || «Если она выбыла» | «то Васю»
roles       Жора stands after «за», and Клава is the verb's object
modality    done | done || a condition | done
frames      nothing | an attack || | a bare name (with `targets` for whom each is aimed at, and `manner`)
discourse   drafts of an attack on Клава, and of one on Вася under that condition (with `fragments`, `draft_list`,
            and `references` for «её»)
conditions  one step: an attack on Клава, with Вася to fall back on (after `firmness` has dropped the weaker drafts)

`terms` judges a GM's own words, which come with no phrases, and `stories`, `speech` and `subjects` judge prose.
Every clause ends as a step, as a question (a step with a fault), or as talk.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from roundkeeper_resolver import bbcode
from roundkeeper_resolver.reading.asides import is_for_the_gm
from roundkeeper_resolver.reading.clauses import Clause
from roundkeeper_resolver.reading.conditions import in_doubt, steps_of
from roundkeeper_resolver.reading.discourse import Discourse
from roundkeeper_resolver.reading.drafts import Draft
from roundkeeper_resolver.reading.firmness import firmest
from roundkeeper_resolver.reading.frames import is_plain
from roundkeeper_resolver.reading.marks import with_names
from roundkeeper_resolver.reading.modality import modalities_of
from roundkeeper_resolver.reading.parsing import parsed
from roundkeeper_resolver.reading.references import References
from roundkeeper_resolver.reading.speech import cries_among, is_own_speech, only_speech, without_speech
from roundkeeper_resolver.reading.steps import Reading, Source, Span, Speaker, Step
from roundkeeper_resolver.reading.stories import marked_clauses, marked_places, parted_by_marks, told_as_done
from roundkeeper_resolver.reading.vocabulary import Vocabulary
from roundkeeper_resolver.records.readings import Mark

_SHORTEST_TALK = 3


def read(text: str, speaker: Speaker, vocabulary: Vocabulary, source: Source = "message") -> Reading:
    """`text` is BBCode. In a story, what is in bold or colour outranks the rest, and what is said aloud is talk."""
    plain = bbcode.own_words(text)
    if source != "story":
        return _read(plain, parsed(plain.text, speaker, vocabulary), speaker, vocabulary, source)
    places = marked_places(plain, text)
    narration = without_speech(plain.text, speaker.fighter.name, places)
    clauses = parsed(parted_by_marks(narration, places, speaker), speaker, vocabulary)
    story = _read(plain, clauses, speaker, vocabulary, source)
    if marked := marked_clauses(clauses, places):
        part = _read(plain, clauses, speaker, vocabulary, "marked", marked)
        if part.steps:
            return replace(part, steps=tuple(_aimed_as_in(story, step) for step in part.steps))
    if vocabulary.terms and narration != plain.text and is_own_speech(clauses, narration, speaker):
        said = parsed(only_speech(plain.text, narration), speaker, vocabulary)
        cries = _read(plain, said, speaker, vocabulary, "marked", cries_among(said, vocabulary))
        return _with_a_cry(story, cries.steps, vocabulary)
    return story


def _aimed_as_in(story: Reading, step: Step) -> Step:
    """«Лина целится в Орка. [b]Атака[/b]»."""
    aimed = [each for each in story.steps if each.action == step.action and each.targets]
    if len({each.targets for each in aimed}) != 1 or step.targets or step.fault:
        return step
    names = (mark for mark in aimed[0].marks if mark.role == "target")
    return replace(step, targets=aimed[0].targets, marks=(*step.marks, *names))


def _with_a_cry(story: Reading, cries: Sequence[Step], vocabulary: Vocabulary) -> Reading:
    """Some deeds are done by saying so: «— Сдаюсь!», or the name of a spell. The narration may give only a target."""
    if len(cries) != 1 or cries[0].fault or cries[0].conditional:
        return story
    outranked = vocabulary.actions[cries[0].action or ""].outranks
    if any(step.action not in outranked for step in story.steps):
        return story
    steps = [replace(step, action=cries[0].action, marks=step.marks + cries[0].marks) for step in story.steps]
    return replace(story, steps=tuple(steps or cries), tentative=False)


def _read(
    plain: bbcode.Plain,
    clauses: Sequence[Clause],
    speaker: Speaker,
    vocabulary: Vocabulary,
    source: Source,
    marked: Collection[Clause] = (),
) -> Reading:
    is_story = source in ("story", "marked")
    modalities = list(modalities_of(clauses, speaker, is_story=is_story, marked=marked))
    discourse = Discourse(speaker, vocabulary)
    heard = [
        each if source != "marked" or clause in marked else "aside"
        for clause, each in zip(clauses, modalities, strict=True)
    ]
    discourse.read(clauses, heard)
    said = discourse.said
    if is_story and vocabulary.terms:
        done = told_as_done(said.drafts, clauses, is_marked=source == "marked")
        earned = vocabulary.further & vocabulary.conditions  # «ещё раз по Орку» has no word for its deed
        done += [each for each in said.drafts if each.action and not each.head and each.manner.choices & earned]
        is_open = source == "marked" and not vocabulary.other_deeds_are_talk
        said.drafts = [each for each in said.drafts if each in done or (each.is_other and is_open)]
    references = References(clauses, modalities, discourse.denied, speaker, is_story=is_story)
    references.aim(said.drafts)
    drafts = firmest(said.drafts, discourse.refusals, source)
    steps = list(steps_of(drafts, speaker, vocabulary))
    is_tentative = all(
        draft.is_weak and draft.action in (None, vocabulary.idle) and not draft.is_other for draft in drafts
    )
    if not (is_story and vocabulary.terms) and (repeated := references.with_same_turn(steps, drafts)) is not steps:
        steps, is_tentative = repeated, False
    if not (steps or discourse.denied or source == "marked" or (is_story and vocabulary.terms)):
        steps = _only_name(clauses, source)
    if steps and (said.is_retracted or _is_undecided(clauses, drafts)):
        steps[-1] = in_doubt(steps[-1])
    return Reading(
        steps=tuple(_placed(step, with_names(step, clauses, speaker), plain) for step in steps),
        talk=tuple(plain.source_span(*span) for span in _talk(clauses, drafts, steps) if not is_story),
        to_the_gm=any(is_for_the_gm(clause, is_story=is_story) for clause in clauses),
        adds=bool(clauses) and (clauses[0].opens_with("too", "again") or "+" in clauses[0].tokens[0].gap),
        tentative=bool(steps) and is_tentative,
    )


def _placed(step: Step, marks: Sequence[Mark], plain: bbcode.Plain) -> Step:
    """With its places in the BBCode."""
    placed = tuple(Mark(role, *plain.source_span(start, end)) for role, start, end in marks)
    return replace(step, span=plain.source_span(*step.span), marks=placed)


def _only_name(clauses: Sequence[Clause], source: Source) -> list[Step]:
    """The one enemy in a cry on a roll, «Получай, Гуннар!», or in a list, «болтер, культист 1»."""
    is_a_list = all(is_plain(clause) and not clause.verb for clause in clauses)
    is_a_list &= any(clause.has("weapon") or (source == "comment" and clause.has("label")) for clause in clauses)
    is_doubtful = any(clause.is_asked or clause.has("not", "greeting", "dismissing", "if") for clause in clauses)
    if is_doubtful or not (is_a_list or source == "comment"):
        return []
    names = {
        token.mention.name
        for clause in clauses
        for token in clause.names
        if token.mention and token.is_a("enemy") and not (token.owns or token.is_a("passed", "muted"))
        # «Кровь и гром!» and «Надежда на чудо» name nobody.
        if is_a_list or (token.capitalised and token.start) or (len(clause.tokens) == 1 and "nom" in token.cases)
    }
    name = names.pop() if len(names) == 1 else None
    return [Step(None, (name,), span=(clauses[0].span[0], clauses[-1].span[1]))] if name else []


def _is_undecided(clauses: Sequence[Clause], drafts: Sequence[Draft]) -> bool:
    """«Наверное, Клаву, но ещё подумаю»."""
    used = {clause for draft in drafts for clause in draft.clauses}
    for before, clause in pairwise(clauses):
        is_another = clause.has("enemy", "rather") and (clause.is_asked or (before in used and clause not in used))
        if clause.opens_with("or") and (is_another or clause.is_only("or", "none")):
            return True
    hedges = [clause for clause in clauses if clause.has("hedge")]
    if any(clause.opens_with("but", "or") and clause.is_only("but", "or", "hedge") for clause in hedges[1:]):
        return True
    return bool(hedges) and any(
        token.is_a("deciding") and (token.tagged("futr") or token.denied)
        for clause in clauses
        for token in clause.tokens
    )


def _talk(clauses: Sequence[Clause], drafts: Sequence[Draft], steps: Sequence[Step]) -> Iterator[Span]:
    used = {clause.sentence for draft in drafts for clause in (*draft.clauses, draft.condition) if clause}
    starts = {step.span[0] for step in steps}
    used |= {clause.sentence for clause in clauses if clause.span[0] in starts}
    for number, group in groupby(clauses, lambda clause: clause.sentence):
        own = list(group)
        if number not in used and sum(len(clause.tokens) for clause in own) >= _SHORTEST_TALK:
            yield own[0].span[0], own[-1].span[1]
