"""The numbered rule cases, which are the specification."""

import json
from pathlib import Path

import pytest

from tests.resolver.tactical.arena import Played

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()]
TRACKED = {"out": False, "side": None, "hp": None, "defense": None, "difficulty": None, "soak": 0, "jammed": None}


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_case(case):
    expect, played = case["expect"], Played(case["round"])

    for before in case["round"]["fighters"]:
        wanted = {field: before.get(field, default) for field, default in TRACKED.items()}
        wanted |= expect["changes"].get(before["name"], {})
        after = played.fighters[before["name"]]
        after = after | {"weapons": [weapon["name"] for weapon in after["weapons"]]}
        assert {field: after[field] for field in wanted} == wanted, before["name"]
    findings = [list(each) for each in played.findings if each[0] not in expect.get("tolerated", ())]
    assert sorted(findings) == sorted(expect["findings"])
    for key in expect.keys() & {"waiting_for", "finished", "winner"}:
        assert getattr(played.outcome, key) == expect[key]
    assert not [secret for secret in expect.get("secret", ()) if secret in played.summary]
