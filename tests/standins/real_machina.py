"""Starts the real django-machina, and lets a test act on it as the players and the moderators would."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests


@dataclass(frozen=True)
class Topic:
    id: int
    url: str


@dataclass(frozen=True)
class Machina:
    url: str
    login: str = "Мастер"
    password: str = "test-pass"

    def add_topic(self, text="Бой на мосту.", *, at=None):
        """Opened by the GM. A page holds 15 posts."""
        topic = self._do("add_topic", player=self.login, text=text, at=at and at.isoformat())
        return Topic(topic["id"], self.url + topic["path"])

    def add_post(self, topic, player, text, *, at=None):
        return self._do("add_post", topic=topic.id, player=player, text=text, at=at and at.isoformat())

    def edit(self, post, text):
        self._do("edit", post=post, text=text)

    def delete(self, post):
        self._do("delete", post=post)

    def lock(self, topic, *, locked=True):
        self._do("lock", topic=topic.id, locked=locked)

    def end_sessions(self):
        self._do("end_sessions")

    def posts(self, topic):
        """Each as a dict of `id`, `player`, `text` as it was sent, and `html` as it is shown."""
        return self._do("posts", topic=topic.id)

    def _do(self, action, **arguments):
        response = requests.post(f"{self.url}/test/{action}", json=arguments, timeout=60)
        response.raise_for_status()
        return response.json()


@contextmanager
def run_machina(folder):
    command = [sys.executable, "-P", str(Path(__file__).with_name("machina_site.py")), str(folder)]
    log = Path(folder) / "machina.log"
    with log.open("wb") as errors, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as server:
        try:
            port = server.stdout.readline()
            assert port, log.read_text(encoding="utf-8")
            yield Machina(f"http://127.0.0.1:{int(port)}")
        finally:
            server.kill()
