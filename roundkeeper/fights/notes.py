"""Why a declaration needs mending, in words for its player, and the place where that player alone reads them."""

from dataclasses import dataclass
from math import inf

from roundkeeper.config.sites import site_of
from roundkeeper.fights.fight import Fight
from roundkeeper.rounds import markers
from roundkeeper.rounds.lateness import late_in
from roundkeeper.store.drafts import Draft
from roundkeeper_resolver.records.posts import Post
from roundkeeper_scraper.private_text import private_text


@dataclass(frozen=True)
class Note:
    """With neither `block` nor `room`, it is for the GM to pass on."""

    fighter: str
    text: str  # plain; it may quote a master message
    block: str | None = None  # as private text, within the reminder
    room: str | None = None  # the player's own


def notes_of(fight: Fight, draft: Draft) -> list[Note]:
    late, notes = late_in(draft.outcome), []
    worded = {one["id"]: one["note"] for one in draft.result["findings"]}
    for name in late.mending:
        faults = [one for one in late.faults if one.actor == name and worded[one.id]]
        if text := " ".join(dict.fromkeys(worded[one.id] for one in faults)):
            posts = [post for post in draft.file.posts if any(one.post == post.id for one in faults)]
            notes.append(_placed(fight, draft, Note(name, text), posts))
    return notes


def _placed(fight: Fight, draft: Draft, note: Note, posts: list[Post]) -> Note:
    """It goes to whoever wrote the words that it quotes, as the forum knows them, whatever the roster says."""
    authors = {(post.character, post.player) for post in posts}
    if not fight.settings.private_notes or len(authors) != 1 or any(post.gm for post in posts):
        return note
    ((character, player),) = authors
    namesakes = {post.player for post in draft.file.posts if _folded(post.character) == _folded(character)}
    site = site_of(fight.config, fight.settings.forum)
    if character and len(namesakes) == 1 and (block := private_text(site, character, note.text)):
        return Note(note.fighter, note.text, block=block)
    # In a room it is the GM's own text, where a marker that the player wrote would pass for a summary.
    return Note(note.fighter, markers.defused(note.text), room=_own_room(fight, player))


def _own_room(fight: Fight, player: str | None) -> str | None:
    """A private room in which they have written, and nobody else but the GM is known to have."""
    for room in fight.settings.private_rooms if player and fight.settings.publish == "forum" else ():
        if {one.post.player for one in fight.posts.of_thread(room, -inf) if not one.post.gm} == {player}:
            return room
    return None


def _folded(character: str | None) -> str:
    return (character or "").casefold()
