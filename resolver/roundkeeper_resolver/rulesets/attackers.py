"""What the author of a post has to keep secret, under any rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from roundkeeper_resolver.conduct.check import Breach
from roundkeeper_resolver.conduct.roles import Bonus, Cast
from roundkeeper_resolver.records.posts import Post, Version
from roundkeeper_resolver.records.rounds import Declaration
from roundkeeper_resolver.turns.scene import Scene
from roundkeeper_resolver.turns.texts import Texts
from roundkeeper_resolver.turns.turn import Declared, PostedRoll, Source


@dataclass(frozen=True)
class Attacker:
    scene: Scene[Any, Any]
    texts: Texts
    name: str
    declarations: Sequence[Declaration]  # all of theirs in this round
    post: Post

    def cast(self) -> Cast:
        rules, attacks = self.texts.rules, self._secret_attacks
        first = (self._own_attacks or attacks)[:1] if rules.has_extra else attacks
        targets = [target for attack in first for target in attack.all_targets or [self._told_target]]
        roster = rules.roster_seen_by(self.name)
        seen = (target if target in roster.fighters else "" for target in targets)
        return Cast(self.scene.fighters[self.name], roster, list(dict.fromkeys(seen)), self._bonus())

    def may_write(self, breach: Breach, version: Version) -> bool:
        if breach.field != "text" or self.post.channel != "game":
            return False
        return self._retells(breach, version) if breach.code == "result_leak" else self._declares(breach, version)

    def _declares(self, breach: Breach, version: Version) -> bool:
        """Where the story declares, it has to name its targets, its ally and a planned step."""
        if not self.scene.declared_in_story:
            return False
        said = self.texts.said(version.text, self.name, kind="story")
        steps = (*said.planned, *(said.steps if said.is_extra or breach.code != "bonus_attack_leak" else ()))
        return any(_overlaps(step, breach) for step in steps)

    def _retells(self, breach: Breach, version: Version) -> bool:
        """Where each post is a turn, it opens with a defence, or with how the last turn went if all could see that."""
        rules = self.texts.rules
        if not rules.by_posts:
            return False
        steps = self.texts.said(version.text, self.name, kind="story").steps
        hostile = {each.action for each in self._own_attacks}
        attacks = [step for step in steps if (step.action or rules.default) in hostile]
        if (told := [step for step in steps if _overlaps(step, breach)]) and not any(step in attacks for step in told):
            return True
        if len(self._secret_attacks) > len(self._own_attacks):
            return False
        does_more = sum(each.post == self.post.id for each in self.declarations) > len(self._own_attacks)
        is_before = not hostile or (bool(attacks) and breach.span[1] <= attacks[-1].span[0])
        return is_before and (does_more or self._has_attacked)

    @cached_property
    def _own_attacks(self) -> list[Declaration]:
        """Those of the turn that the post belongs to."""
        is_a_turn = self.texts.rules.by_posts and self.post.channel == "game"
        own = (each for each in self.declarations if each.post == self.post.id or not is_a_turn)
        return [each for each in own if self._is_attack(each)]

    @cached_property
    def _earlier_attacks(self) -> list[tuple[Declaration, Post]]:
        """Where each post is a turn, those of this round's earlier posts."""
        rules = self.texts.rules
        posts = {post.id: post for post in self.scene.posts.get(self.name, ())}
        if not rules.by_posts or self.post.id not in posts:
            return []
        earlier = list(posts)[: list(posts).index(self.post.id)]
        return [(one, posts[one.post]) for one in self.declarations if one.post in earlier and self._is_attack(one)]

    @cached_property
    def _secret_attacks(self) -> list[Declaration]:
        hidden = (attack for attack, post in self._earlier_attacks if not _is_open(post))
        return [*hidden, *self._own_attacks]

    @property
    def _has_attacked(self) -> bool:
        last_round = (each for each in self.scene.file.last_round if each.actor == self.name)
        return bool(self._earlier_attacks) or any(map(self._is_attack, last_round))

    def _is_attack(self, declaration: Declaration) -> bool:
        rules, action = self.texts.rules, declaration.action
        if rules.is_hostile(action) or not rules.may_be_hostile(action):
            return rules.is_hostile(action)
        named = declaration.all_targets
        if named:
            return any(map(self._is_enemy, named))
        mentions = rules.roster_seen_by(self.name).mentions(declaration.words, exact=True)
        return action == rules.default or any(self._is_enemy(name) for each in mentions for name in each.fits)

    def _is_enemy(self, name: str) -> bool:
        fighters = self.scene.fighters
        return name in fighters and fighters[name].team != fighters[self.name].team and not fighters[name].out

    @cached_property
    def _told_target(self) -> str:
        """An attack with no accepted target can be given away all the same, so take the one that the story aims at."""
        return next(filter(self._is_enemy, self.texts.named_in(self.post.text, self.name)), "")

    def _bonus(self) -> Bonus:
        """Possible until their action or their roll rules it out. No hidden figure decides it."""
        rules = self.texts.rules
        if not rules.has_extra or self.scene.fighters[self.name].out or (self.declarations and not self._own_attacks):
            return "none"
        if len(self._own_attacks) > 1:
            return "made"
        rolls = [PostedRoll(roll, Source()) for post in self.scene.posts.get(self.name, ()) for roll in post.rolls]
        usable = [roll for roll in rolls if roll.faces]
        return "possible" if not usable or any(map(rules.earns_extra, usable)) else "none"


def _overlaps(step: Declared, breach: Breach) -> bool:
    return step.span[0] < breach.span[1] and breach.span[0] < step.span[1]


def _is_open(post: Post) -> bool:
    return bool(post.rolls) and all(roll.public for roll in post.rolls)
