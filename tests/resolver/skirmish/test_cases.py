"""The numbered rule cases, which are the specification, and cases that combine several rules."""

import json
from pathlib import Path

import pytest

from roundkeeper import resolve_round

FILES = [Path(__file__).with_name(name) for name in ("cases.jsonl", "combined.jsonl")]
CASES = [json.loads(line) for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]
TRACKED = ("side", "coolness", "weapon", "armor", "out")


@pytest.mark.parametrize("language", ["ru", "en"])
@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_case(case, language):
    expect, result = case["expect"], resolve_round(case["round"] | {"language": language})

    for before, after in zip(case["round"]["fighters"], result["fighters"], strict=True):
        wanted = before | expect["changes"].get(before["name"], {})
        fields = [field for field in TRACKED if not (field == "armor" and wanted["out"])]
        assert {field: after[field] for field in fields} == {field: wanted[field] for field in fields}, before["name"]
    findings = [[each["code"], each["actor"]] for each in result["findings"]]
    assert sorted(each for each in findings if each[0] not in expect.get("tolerated", ())) == sorted(expect["findings"])
    for key in expect.keys() & {"waiting_for", "finished", "winner"}:
        assert result[key] == expect[key]
    if "accepted" in expect:
        accepted = [
            [each["actor"], each["action"], each["target"]] for each in result["declarations"] if each["accepted"]
        ]
        assert sorted(accepted) == sorted(expect["accepted"])
    assert not [secret for secret in expect.get("secret", ()) if secret in result["summary"]]
