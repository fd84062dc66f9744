"""What users install works from an empty folder outside the checkout."""

import json
import os
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="it installs every dependency anew; set CI to run it")


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT], check=True, capture_output=True)
    return next((folder / "dist").glob("*.whl"))


@pytest.mark.parametrize("source", [built_wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_it_runs_the_demo_and_the_desk(tmp_path, source):
    venv.create(tmp_path / "venv", with_pip=True)
    scripts, empty = tmp_path / "venv" / "bin", tmp_path / "empty"
    empty.mkdir()
    subprocess.run([scripts / "pip", "install", "--quiet", source(tmp_path)], check=True, capture_output=True)
    for ruleset in ("skirmish", "tactical"):
        demo = [scripts / "roundkeeper", "demo", "--ruleset", ruleset, "--json"]
        steps = json.loads(subprocess.run(demo, cwd=empty, check=True, capture_output=True).stdout)["steps"]
        assert [step["round"] for step in steps if step["step"] == "published"] == [1, 2, 3]

    command = [scripts / "roundkeeper", "demo", "--desk"]
    with subprocess.Popen(
        command, cwd=empty, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as desk:
        try:
            link = next(found[0] for line in desk.stdout if (found := re.search(r"http://127\S+token=[\w-]+", line)))
            browser = requests.Session()
            home = browser.get(link, timeout=30)
            assert "Гнилой брод" in home.text
            style = re.search(r'href="(/[^"]+\.css[^"]*)"', home.text)[1]
            assert browser.get(link.split("/?")[0] + style, timeout=30).ok
        finally:
            desk.send_signal(signal.SIGTERM)
        assert desk.wait(30) == 0
