"""The demo's players, who go on with their script as the GM plays at the desk."""

from collections import deque
from threading import Lock

from roundkeeper.config.load import as_it_is_now
from roundkeeper.demo.play import play
from roundkeeper.demo.stage import FIGHT, Stage
from roundkeeper.fights.fight import open_fight
from roundkeeper.fights.standing import standing
from roundkeeper.operations.decisions import rule
from roundkeeper.operations.typed import parse_ruling
from roundkeeper.worker.sweep import sweep

OPENS_IN_ROUND = 2


class Players:
    def __init__(self, stage: Stage) -> None:
        """Plays the fight up to the middle of a round."""
        self._stage, self._lock = stage, Lock()
        self._round = min(OPENS_IN_ROUND, len(stage.script["rounds"]))
        deque(play(stage, stop_in_round=self._round), maxlen=0)
        self._mends = stage.script["rounds"][self._round - 1].get("mends", [])
        with open_fight(stage.config, FIGHT) as fight:
            fight.posts.mark_seen([one.post.id for one in fight.posts.since_round(0) if one.round < self._round])

    def answer(self, action: str) -> None:
        """They declare once a summary is out, and mend their declarations when the GM polls."""
        if FIGHT not in (config := as_it_is_now(self._stage.config)).fights:
            return
        with self._lock, open_fight(config, FIGHT) as fight:
            rounds, number = self._stage.script["rounds"], standing(fight).round
            if self._round < number <= len(rounds):
                script = rounds[number - 1]
                self._round, self._mends, posts = number, script.get("mends", []), script["posts"]
                rule(fight, [parse_ruling(fight, order) for order in script.get("orders", [])])
            elif action == "poll" and number == self._round:
                self._mends, posts = [], self._mends
            else:
                return
            self._stage.post(posts)
            sweep(config, [FIGHT], back_off=False)
