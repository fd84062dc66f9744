import os
import re
import socket
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import requests

from tests.app.table import COMMAND

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it stops the command with SIGTERM")


@contextmanager
def started(folder, *arguments, **environment):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([COMMAND, *arguments], cwd=folder, env=os.environ | environment, **streams) as process:
        try:
            first = process.stdout.readline()
            run = SimpleNamespace(link=re.search(r"http://\S+", first)[0])
            yield run
        finally:
            process.terminate()
        run.out, run.err = process.communicate(timeout=60)
        run.out = first + run.out
    assert process.returncode == 0, run.err


def test_with_no_config_it_opens_on_the_set_up_and_keeps_its_token(tmp_path):
    with started(tmp_path, "run", "--port", "0") as first:
        assert requests.get(first.link).url.endswith("/setup")
    token = first.link.partition("token=")[2]
    assert (first.out.count(token), first.err.count(token)) == (1, 0)
    with started(tmp_path, "run", "--port", "0") as second:
        assert second.link.endswith(token)


def test_a_token_from_the_environment_is_never_printed(tmp_path):
    (tmp_path / "config.toml").write_text('[desk]\nport = 0\ntoken_env = "DESK_TOKEN"\n')
    with started(tmp_path, "run", DESK_TOKEN="very-secret-word") as run:
        assert requests.get(run.link).status_code == 403
        assert requests.get(run.link, params={"token": "very-secret-word"}).status_code == 200
    assert "very-secret-word" not in run.out + run.err


def test_a_port_in_use_is_one_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        run = subprocess.run([COMMAND, "run", "--port", port], cwd=tmp_path, capture_output=True, timeout=60)
    assert (run.returncode, run.stdout, run.stderr.count(b"\n")) == (1, b"", 1)
    assert port.encode() in run.stderr


def test_the_demo_opens_in_mid_round_and_leaves_no_file(tmp_path):
    with started(tmp_path, "demo", "--desk") as run:
        assert "Раунд 2" in requests.get(run.link).text
    assert list(tmp_path.iterdir()) == []
