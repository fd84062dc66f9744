"""The GM's orders to NPCs and absent fighters, from wherever they come. The GM may change them at any time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from roundkeeper_resolver.bbcode import own_words
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.rulesets.lineup import is_group
from roundkeeper_resolver.rulesets.protocol import Scene
from roundkeeper_resolver.rulesets.tactical.reader.targets import number_in
from roundkeeper_resolver.rulesets.tactical.reader.tokens import Speaker
from roundkeeper_resolver.rulesets.tactical.reader.turn import Reading
from roundkeeper_resolver.rulesets.tactical.rolls.thrown import Thrown, purpose_of
from roundkeeper_resolver.rulesets.tactical.sheet.fighter import TacticalFighter
from roundkeeper_resolver.rulesets.tactical.sheet.options import TacticalOptions
from roundkeeper_resolver.rulesets.tactical.steps import ATTACKS, Step
from roundkeeper_resolver.rulesets.tactical.turns.agreement import with_comments
from roundkeeper_resolver.rulesets.tactical.turns.splitting import Splitter
from roundkeeper_resolver.rulesets.tactical.turns.turn import Passage, Turn, read_passage, read_roll

TacticalScene = Scene[TacticalFighter, TacticalOptions]


@dataclass(frozen=True)
class _Heard:
    """What one post gives one fighter."""

    reading: Reading
    rolls: list[Thrown]
    post: Post
    shared: bool


class Orders:
    def __init__(self, scene: TacticalScene) -> None:
        self._scene = scene
        self._split: dict[tuple[str, str], dict[str, Passage]] = {}
        self.unread_posts: list[str] = []  # the GM's, with words that are nobody's order

    def speaker(self, name: str) -> Speaker:
        scene = self._scene
        return Speaker(scene.fighters[name], scene.fighters, scene.roster, scene.options)

    def turn(self, name: str) -> Turn:
        """The last post that gives an order outranks earlier ones, and the order that was announced."""
        turn = Turn(self.read(self._announced[name], name) if name in self._announced else (), shared=True)
        for heard in self._heard.get(name, ()):
            if heard.reading.steps:
                turn.steps = (*turn.steps, *heard.reading.steps) if heard.reading.adds else heard.reading.steps
                turn.shared = heard.shared
            turn.rolls += heard.rolls
            turn.undeclared = turn.undeclared if heard.shared else heard.post
        turn.steps = with_comments(turn.steps, turn.rolls, bare_d10_attacks=False)
        return replace(turn, undeclared=None if turn.steps else turn.undeclared)

    def read(self, text: str, name: str) -> tuple[Step, ...]:
        """The fighter's share of an order that has no post. It may have been given to their whole group."""
        group = self._group_of(name)
        if (text, group[0]) not in self._split:
            self._split[text, group[0]] = self._splitter(text, group).passages()
        passage = self._split[text, group[0]].get(name)
        return read_passage(passage, self.speaker(name)).steps if passage else ()

    def is_in_a_group(self, name: str) -> bool:
        return len(self._group_of(name)) > 1

    @cached_property
    def _announced(self) -> dict[str, str]:
        """An order for a fighter who has since left is nobody's."""
        roster = self._scene.roster
        texts: dict[str, str] = {}
        for order in self._scene.file.orders:
            found = roster.find(order.actor).name
            group = () if found else roster.group(order.actor)
            texts |= dict.fromkeys([found] if found else group if is_group(group) else [], order.text)
        return texts

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for name, fighter in self._scene.fighters.items():
            if fighter.npc and (numbered := number_in(name)):
                groups[numbered[0]].append(name)
        return groups

    def _group_of(self, name: str) -> list[str]:
        numbered = number_in(name)
        return self._groups[numbered[0]] if numbered and self._scene.fighters[name].npc else [name]

    def _splitter(self, text: str, addressed: Sequence[str]) -> Splitter:
        """In a text for nobody in particular, bare numbers mean the fight's one numbered group."""
        group = addressed or (next(iter(self._groups.values())) if len(self._groups) == 1 else [])
        return Splitter(own_words(text), self._scene.roster, self._scene.fighters, addressed, group)

    @cached_property
    def _heard(self) -> dict[str, list[_Heard]]:
        scene = self._scene
        posts: dict[str, tuple[Post, list[str]]] = {post.id: (post, []) for post in scene.gm_posts}
        heard = defaultdict(list)
        for name, own in scene.posts.items():
            for post in own if scene.fighters[name].npc else ():
                key = post.id if post.character else f"{post.id}\n{name}"  # a post with no character is cut in parts
                posts.setdefault(key, (post, []))[1].append(name)
        places = {post.id: place for place, post in enumerate(scene.file.posts)}
        for post, owners in sorted(posts.values(), key=lambda entry: places[entry[0].id]):
            if not post.deleted:
                for name, each in self._hear(post, owners).items():
                    heard[name].append(each)
        return heard

    def _hear(self, post: Post, owners: Sequence[str]) -> dict[str, _Heard]:
        splitter = self._splitter(post.master_message, owners)
        passages = splitter.passages()
        readings = {
            name: read_passage(passage, self.speaker(name), post.id, "master_message")
            for name, passage in passages.items()
            if self._takes_orders(name)
        }
        unread = splitter.has_unaddressed_words or len(readings) < len(passages)
        if unread or any(reading.says_more for reading in readings.values()):
            self.unread_posts.append(post.id)
        concerned = list(dict.fromkeys([*owners, *readings]))
        sole = owners[0] if owners and len(concerned) == 1 else None
        rolls = self._rolls(post, sole, readings) if self._scene.file.dice == "forum" else {}
        return {
            name: _Heard(readings.get(name, Reading()), rolls.get(name, []), post, shared=sole is None)
            for name in dict.fromkeys([*concerned, *rolls])
        }

    def _takes_orders(self, name: str) -> bool:
        return self._scene.fighters[name].npc or self._scene.fighters[name].absent

    def _rolls(self, post: Post, sole: str | None, readings: dict[str, Reading]) -> dict[str, list[Thrown]]:
        """In a post for several, a roll is for the one whom it names, or else for the next one who can use it."""
        standing = [name for name in readings if not self._scene.fighters[name].out]
        attackers = [
            name for name in standing for step in readings[name].steps if step.action in {*ATTACKS, "suppress"}
        ]
        queues = {"damage": iter(attackers)}
        dealt = defaultdict(list)
        for place, roll in enumerate(post.rolls):
            purpose = purpose_of(roll.comment) or "damage"
            name = sole or self._roller(roll.comment)
            name = name or next(queues.setdefault("damage" if purpose == "attack" else purpose, iter(standing)), None)
            if name:
                thrown = read_roll(roll, self.speaker(name), post.id, f"rolls.{place}.comment")
                dealt[name].append(thrown if sole else replace(thrown, says=None))
        return dealt

    def _roller(self, comment: str) -> str | None:
        named = (mention.name for mention in self._scene.roster.mentions(comment))
        return next((name for name in named if name and self._scene.fighters[name].npc), None)
