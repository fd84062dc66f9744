"""The GM's orders to NPCs and absent fighters, from wherever they come. The GM may change them at any time."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from roundkeeper_resolver.bbcode import own_words
from roundkeeper_resolver.reading.steps import OTHER, Fault
from roundkeeper_resolver.records.posts import Post
from roundkeeper_resolver.records.readings import Mark, Quote
from roundkeeper_resolver.turns.agreement import following, with_comments
from roundkeeper_resolver.turns.groups import is_group, number_in
from roundkeeper_resolver.turns.locked import declare
from roundkeeper_resolver.turns.splitting import Splitter
from roundkeeper_resolver.turns.texts import Passage, Texts
from roundkeeper_resolver.turns.turn import Declared, PostedRoll, Said, Source, Turn


@dataclass(frozen=True)
class _Share:
    """What one post gives one fighter."""

    said: Said
    rolls: list[PostedRoll]
    post: Post
    shared: bool


class Orders:
    def __init__(self, texts: Texts) -> None:
        self.texts, self.rules, self._scene = texts, texts.rules, texts.rules.scene
        self._split: dict[tuple[str, str], dict[str, Passage]] = {}
        self.unread_posts: list[str] = []  # the GM's, with words that are nobody's order

    def turn(self, name: str) -> Turn:
        """The last post that gives an order outranks earlier ones, the announced order, and the standing one."""
        turn, fighter = Turn(name, shared=True), self._scene.fighters[name]
        said = self.read(self._announced[name], name) if name in self._announced else Said()
        if not said and fighter.standing_order and not fighter.out:
            said = self.read(fighter.standing_order, name) or self.unread(fighter.standing_order, name)
        for share in self._shares.get(name, ()):
            if share.said:
                said = following(said, share.said, self.rules) if share.said.adds else share.said
                turn.shared = share.shared
            turn.rolls += share.rolls
            turn.last_post = turn.last_post if share.shared else share.post
        steps = with_comments(said.steps, turn.rolls, self.rules, attacked=True)
        declare(turn, 1, replace(said, steps=steps), self.rules)
        return turn

    def turns(self, name: str) -> Iterator[tuple[Post, Turn]]:
        """Where turns go by posts: one for each post that gives the fighter an order or a roll."""
        for share in self._shares.get(name, ()):
            turn = Turn(name, rolls=share.rolls, shared=share.shared)
            steps = with_comments(share.said.steps, share.rolls, self.rules, attacked=False)
            declare(turn, 1, replace(share.said, steps=steps), self.rules)
            if steps or share.rolls:
                yield share.post, turn

    def read(self, text: str, name: str) -> Said:
        """The fighter's share of an order that has no post. It may have been given to their whole group."""
        group = self._group_of(name)
        if (text, group[0]) not in self._split:
            self._split[text, group[0]] = self._splitter(text, group).passages()
        passage = self._split[text, group[0]].get(name)
        return self.texts.passage(passage, name, text) if passage else Said()

    def unread(self, text: str, name: str) -> Said:
        """An order with no steps is a question for the GM, unless it may be meant for others of the group."""
        fault = None if OTHER in self.rules.for_the_gm else Fault("unknown_action")
        quote = Quote((Mark("unclear", 0, len(text)),), text=text)
        step = Declared(OTHER, fault=fault, gist=text, source=Source(text, text=text), quotes=(quote,))
        return Said() if len(self._group_of(name)) > 1 else Said((step,))

    def takes_orders(self, name: str) -> bool:
        return self.rules.is_npc(name) or self._scene.fighters[name].absent

    @cached_property
    def _announced(self) -> dict[str, str]:
        """An order for a fighter who has since left is nobody's."""
        roster = self._scene.roster
        texts: dict[str, str] = {}
        for order in (each for each in self._scene.file.orders if not each.carried):
            found = roster.find(order.actor).name
            group = () if found else roster.group(order.actor)
            texts |= dict.fromkeys([found] if found else group if is_group(group) else [], order.text)
        return texts

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for name in self._scene.fighters:
            if self.rules.is_npc(name) and (numbered := number_in(name)):
                groups[numbered[0]].append(name)
        return groups

    def _group_of(self, name: str) -> list[str]:
        numbered = number_in(name)
        return self._groups[numbered[0]] if numbered and self.rules.is_npc(name) else [name]

    def _splitter(self, text: str, addressed: Sequence[str]) -> Splitter:
        """In a text for nobody in particular, bare numbers mean the fight's one numbered group."""
        group = addressed or (next(iter(self._groups.values())) if len(self._groups) == 1 else [])
        return Splitter(own_words(text), self.rules, addressed, group)

    @cached_property
    def _shares(self) -> dict[str, list[_Share]]:
        scene = self._scene
        posts: dict[str, tuple[Post, list[str]]] = {post.id: (post, []) for post in scene.gm_posts}
        shares = defaultdict(list)
        for name, own in scene.posts.items():
            for post in own if self.rules.is_npc(name) else ():
                key = post.id if post.character else f"{post.id}\n{name}"  # a post with no character is cut in parts
                posts.setdefault(key, (post, []))[1].append(name)
        places = {post.id: place for place, post in enumerate(scene.file.posts)}
        for post, owners in sorted(posts.values(), key=lambda entry: places[entry[0].id]):
            if not post.deleted:
                for name, each in self._divide(post, owners).items():
                    shares[name].append(each)
        return shares

    def _divide(self, post: Post, owners: Sequence[str]) -> dict[str, _Share]:
        in_story = self._scene.declared_in_story and bool(owners) and not post.master_message.strip()
        splitter = self._splitter("" if in_story else post.master_message, owners)
        passages = splitter.passages()
        readings = {
            name: self.texts.passage(passage, name, post.master_message, post.id)
            for name, passage in passages.items()
            if self.takes_orders(name)
        }
        unread = splitter.has_unaddressed_words or len(readings) < len(passages)
        if unread or any(reading.talks for reading in readings.values()):
            self.unread_posts.append(post.id)
        if in_story:
            readings = {name: self.texts.declaration(post, post, name) for name in owners}
        concerned = list(dict.fromkeys([*owners, *readings]))
        sole = owners[0] if owners and len(concerned) == 1 else None
        rolls = self._rolls(post, sole, readings) if self._scene.file.dice == "forum" else {}
        return {
            name: _Share(readings.get(name, Said()), rolls.get(name, []), post, shared=sole is None)
            for name in dict.fromkeys([*concerned, *rolls])
        }

    def _rolls(self, post: Post, sole: str | None, readings: dict[str, Said]) -> dict[str, list[PostedRoll]]:
        """In a post for several, a roll is for the one whom it names, or else for the next one who can use it."""
        standing = {name: said for name, said in readings.items() if not self._scene.fighters[name].out}
        queues: dict[Hashable, Iterator[str]] = {}
        dealt = defaultdict(list)
        for place, roll in enumerate(post.rolls):
            sort, takers = self.rules.order_queue(roll, standing)
            queue = queues.setdefault(sort, iter(takers))
            if name := sole or self._roller(roll.comment) or next(queue, None):
                posted = self.texts.roll(roll, name, post.id, f"rolls.{place}.comment")
                dealt[name].append(posted if sole else replace(posted, said=Said()))
        return dealt

    def _roller(self, comment: str) -> str | None:
        named = (mention.name for mention in self._scene.roster.mentions(comment))
        return next((name for name in named if name and self.rules.is_npc(name)), None)
