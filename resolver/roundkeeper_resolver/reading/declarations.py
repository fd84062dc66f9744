"""Reads one master message or roll comment as a single action and its target (D2 to D4, S8)."""

from collections.abc import Sequence
from dataclasses import replace

from roundkeeper_resolver.bbcode import Plain, own_words
from roundkeeper_resolver.reading import lexicon
from roundkeeper_resolver.reading.antecedents import antecedent
from roundkeeper_resolver.reading.claims import Claim, claim_of
from roundkeeper_resolver.reading.clauses import Clause, read_sentences
from roundkeeper_resolver.reading.discourse import Discourse, Group
from roundkeeper_resolver.reading.moods import subject_of
from roundkeeper_resolver.reading.names import Roster
from roundkeeper_resolver.reading.statement import Action, Fault, Statement
from roundkeeper_resolver.reading.targets import Aim, Cast, is_named
from roundkeeper_resolver.russian.names import nominative

_SAME_AGAIN = frozenset({"его", "ее", "него", "нее", "ему", "ей", "нему", "ней", "же"})
_MOST_BONUS_ATTACKS = 10


def read_statement(text: str, actor: str, roster: Roster, *, roll_comment: bool) -> Statement:
    """`text` is BBCode. An action with no target and no fault means that the text names nobody."""
    plain, cast = own_words(text), Cast(roster, actor)
    sentences = read_sentences(plain.text, roster)
    discourse = Discourse(sentences, cast, roll_comment=roll_comment)
    clauses = [clause for sentence in sentences for clause in sentence]
    main = _main(discourse, clauses, cast)
    groups = [group for group in discourse.others if group.scope == "bonus"][:_MOST_BONUS_ATTACKS]
    if not _declares(main) and (said := next((g for g in groups if g.claims and not g.conditional), None)):
        groups = [group for group in groups if group is not said]
        main = replace(_settle(said, clauses, cast), about_rage=True)
    fallbacks = tuple(_in_source(each, plain) for each in _fallbacks(groups, main, cast))
    return replace(_in_source(main, plain), fallbacks=fallbacks, says_more=discourse.says_more)


def suggest_targets(story: str, actor: str, roster: Roster, action: Action | None = "attack") -> tuple[str, ...]:
    """Whom a story (BBCode) seems to aim the action at, the likeliest first. For a fix, never a declaration (D1)."""
    cast = Cast(roster, actor)
    aimed, mentioned = [], []
    for sentence in read_sentences(own_words(story).text, roster):
        for clause in sentence:
            mentioned += [name for term in clause.terms if term.mention for name in term.mention.fits]
            claim = claim_of(clause, None, cast) if subject_of(clause, cast) != "other" else None
            if claim and claim.force != "denied" and claim.action in (action, None):
                aimed += [name for aim in claim.aims for name in aim.names]
    return tuple(name for name in dict.fromkeys(aimed + mentioned) if cast.suits(name, action))


def _declares(statement: Statement) -> bool:
    return bool(statement.target or statement.fault or statement.action == "pass")


def _main(discourse: Discourse, clauses: Sequence[Clause], cast: Cast) -> Statement:
    """What is done now. A condition that only the GM can judge makes it a question for the GM."""
    main = _settle(discourse.now, clauses, cast)
    iffy = [group for group in discourse.others if group.scope != "bonus" and group.claims]
    if not _declares(main) and len(iffy) == 1 and iffy[0].scope == "moot":
        return replace(_settle(iffy[0], (), cast), about_rage=False)
    options = [_settle(group, (), cast) for group in iffy if group.scope == "contingent" or not _declares(main)]
    rivals = [each for each in options if _declares(each) and (each.action, each.target) != (main.action, main.target)]
    if main.fault or not rivals:
        return main
    names = [name for each in (main, *rivals) for name in (each.target, *each.candidates) if name]
    spans = [each.span for each in (main, *rivals) if each.span]
    return _fault("conflicting_declaration", main.action or rivals[0].action, names, spans)


def _fallbacks(groups: Sequence[Group], main: Statement, cast: Cast) -> list[Statement]:
    fallbacks, last = [], main.target
    for group in groups:
        statement = _settle(group, (), cast)
        if not _declares(statement) and last and any(clause.has(_SAME_AGAIN) for clause in group.clauses):
            statement = Statement("attack", last, span=group.clauses[-1].span)
        if _declares(statement):
            fallbacks.append(replace(statement, action=statement.action or "attack", about_rage=True))
            last = statement.target
    return fallbacks


def _settle(group: Group, clauses: Sequence[Clause], cast: Cast) -> Statement:
    claims, withdrawn = _standing(group)
    if withdrawn:
        names = [name for claim in withdrawn for aim in claim.aims for name in aim.names]
        return _fault("conflicting_declaration", withdrawn[0].action, names, [c.clause.span for c in group.claims])
    if not claims:
        return _abstention(group)
    actions = _actions(claims)
    aims = [(claim, aim) for claim in claims for aim in claim.aims]
    if len(actions) > 1:
        names = [name for _, aim in aims for name in aim.names]
        return _fault("multiple_actions", actions[0], names, [claim.clause.span for claim in claims])
    action = next((claim.action for claim in claims if claim.action), None)
    if aims:
        return _aimed(action, aims, cast)
    term = antecedent(claims[-1], clauses, cast) if clauses and action != "pass" else None
    if term and term.mention:
        return Statement(action, term.mention.name, span=term.span)
    return Statement(action, span=claims[0].clause.span)


def _standing(group: Group) -> tuple[list[Claim], list[Claim]]:
    """The claims that count, and those that were taken back with nothing in their place."""
    kept: list[Claim] = []
    withdrawn: list[Claim] = []
    denied: set[tuple[Action | None, str | None]] = set()
    for claim in reversed(group.claims):
        names: list[str | None] = [aim.names[0] for aim in claim.aims if len(aim.names) == 1]
        if claim.force == "denied":
            whole = not claim.aims and claim.head is not None and _says_no_more(claim.clause)
            denied |= {(claim.action or "attack", name) for name in names + [None] * whole}
        elif group.retracted or (names and any((claim.action or "attack", name) in denied for name in (*names, None))):
            withdrawn.append(claim)
        else:
            kept.append(claim)
    kept.reverse()
    firm = [claim for claim in kept if claim.force == "firm"]
    if not any(claim.aims or claim.action == "pass" for claim in firm):
        wanted = {claim.action for claim in firm} | {None}
        hints = [claim for claim in kept if claim.force == "hint" and (not firm or claim.action in wanted)]
        firm += (
            [claim for claim in hints if any(aim.names for aim in claim.aims)]
            or [c for c in hints if c.aims]
            or hints[-1:]
        )
    elif all(claim.action is None for claim in firm):
        firm += [claim for claim in kept if claim.force == "hint" and claim.action == "attack" and not claim.aims]
    return firm, [] if any(claim.aims or claim.action == "pass" for claim in firm) else withdrawn[::-1]


def _says_no_more(clause: Clause) -> bool:
    """«Не атакую» denies the action; «не бью в спину» only a way to do it."""
    return all(not term.tagged("NOUN", "ADJF") or term.among(lexicon.TURNS | lexicon.NOW) for term in clause.terms)


def _abstention(group: Group) -> Statement:
    """«В этом раунде не атакую», with nothing else declared, is a pass."""
    for claim in group.claims:
        verb = claim.clause.verb
        waives = group.scope == "bonus" or (
            verb and not verb.tagged("past") and not claim.clause.has(lexicon.CANCELLING | {"мочь"})
        )
        if (
            claim.action == "attack"
            and not claim.aims
            and waives
            and (group.scope == "bonus" or _says_no_more(claim.clause))
        ):
            return Statement("pass", span=claim.clause.span)
    return Statement()


def _actions(claims: Sequence[Claim]) -> list[Action]:
    """The different actions claimed. A verb of no known action attacks, unless it only repeats another's target."""
    known = {aim.names for claim in claims if claim.action for aim in claim.aims}
    lone = (
        len({claim.action for claim in claims} - {None}) == 1
        and not known
        and not any(c.action == "pass" for c in claims)
    )
    actions = (
        claim.action or "attack"
        for claim in claims
        if claim.action or not (all(aim.names in known for aim in claim.aims) or (lone and claim.head is None))
    )
    return list(dict.fromkeys(actions))


def _aimed(action: Action | None, aims: Sequence[tuple[Claim, Aim]], cast: Cast) -> Statement:
    names = [name for _, aim in aims for name in aim.names]
    added = [claim for claim, _ in aims[1:] if claim.clause.terms[0].among(lexicon.ADDING)]
    # In «бью здоровяка, то есть Васю» the name explains the description.
    explained = bool(aims[-1][1].names) and aims[-1][0].head is None and not added
    for _, aim in aims:
        if not aim.names and (is_named(aim) or not explained):
            return _unknown(action, aim, names, cast)
    named = [aim for _, aim in aims if aim.names]
    spans = [aim.object.term.span for aim in named]
    common = set(named[0].names).intersection(*(aim.names for aim in named))
    plural = any(aim.object.term.mention and aim.object.term.mention.plural for aim in named)
    if len(common) == 1 and not plural and not (added and len(set(names)) > 1):
        return Statement(action, common.pop(), span=spans[0])
    if common or any(claim.clause.has(lexicon.DOUBTS) for claim, _ in aims):
        return _fault("ambiguous_target", action, cast.likelier_first(names, action), spans)
    return _fault("multiple_actions", action, names, spans)


def _unknown(action: Action | None, aim: Aim, named: Sequence[str], cast: Cast) -> Statement:
    term, stray = aim.object.term, aim.object.stray
    close = term.mention.candidates if term.mention else cast.roster.resembling(term.key)
    spans = [term.span, *([stray.span] if stray else [])]
    statement = _fault("unknown_target", action, (*cast.likelier_first(close, action), *named), spans)
    nameless = stray or term.tagged("Apro", "Anum") or term.among(lexicon.RELATIONS)
    return statement if nameless else replace(statement, word=nominative(term.word.text, aim.case))


def _fault(fault: Fault, action: Action | None, names: Sequence[str], spans: Sequence[tuple[int, int]]) -> Statement:
    span = min(start for start, _ in spans), max(end for _, end in spans)
    return Statement(action, fault=fault, candidates=tuple(dict.fromkeys(names)), span=span)


def _in_source(statement: Statement, plain: Plain) -> Statement:
    return replace(statement, span=plain.source_span(*statement.span)) if statement.span else statement
