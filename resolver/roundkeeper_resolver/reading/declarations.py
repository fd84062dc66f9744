"""Reads one master message or roll comment."""

from roundkeeper_resolver.bbcode import own_words
from roundkeeper_resolver.reading.names import Roster
from roundkeeper_resolver.reading.statement import Action, Statement

_STEMS: dict[str, Action] = {"помо": "assist", "подб": "pickup", "проп": "pass", "атак": "attack", "бью": "attack"}


def read_statement(text: str, actor: str, roster: Roster, *, roll_comment: bool) -> Statement:
    plain = own_words(text)
    words = roster.words(plain.text)
    action = next((_STEMS[word.key[:4]] for word in words if word.key[:4] in _STEMS), None)
    for mention in roster.mentions_in(words):
        span = plain.source_span(*mention.span)
        if mention.name is None:
            return Statement(action, fault="ambiguous_target", candidates=mention.candidates, span=span)
        return Statement(action, mention.name, span=span)
    return Statement(action)


def suggest_targets(story: str, actor: str, roster: Roster) -> tuple[str, ...]:
    """Whom a story (BBCode) seems to aim at, the likeliest first. For a finding's fix, never a declaration (D1)."""
    mentions = roster.mentions(own_words(story).text, exact=True)
    return tuple(dict.fromkeys(name for mention in mentions for name in mention.fits if name != actor))
