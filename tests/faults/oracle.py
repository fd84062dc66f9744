"""What must hold after a fight. It trusts the forum, the players' record and its own arithmetic, not the store."""

import json
import re
from dataclasses import replace

from tests.faults.players import LABEL, MARKER, NOTICE, SECRET
from tests.faults.rules import OUT, PLAYERS, Turn, state_of

OPENING = "Бой на мосту."  # the GM's post that each room begins with
_PART = re.compile(r"RK\d+\.(\d+)-[0-9a-f]{10}")
_TAG = re.compile(r"\[/?\w+[^\[\]]*\]")


def check_publications(rooms, promised, pasted):
    """`rooms` hold the GM's texts in each. `promised` are those that roundkeeper said it had taken."""
    for room in rooms:
        texts = [text for text in room if not NOTICE.search(text)]
        *pieces, rest = re.split(r"(RK\d+-[0-9a-f]{10})", "\n".join(texts).removeprefix(OPENING))
        summaries = [body + marker for body, marker in zip(pieces[::2], pieces[1::2], strict=True)]
        assert not _words(rest), "an unapproved text is on the forum"
        editions = [MARKER.search(text).groups() for text in summaries]
        assert len(set(editions)) == len(editions), "a summary is on the forum twice"
        assert pieces[1::2] == [MARKER.search(text)[0] for text in promised], "the summaries are not those approved"
        for text, approved in zip(summaries, promised, strict=True):
            parts = list(map(int, _PART.findall(text)))
            assert parts == list(range(1, len(parts) + 1)), f"a summary's parts stand as {parts}"
            assert _words(text) in map(_words, [approved, *pasted]), f"a summary is not as it was approved: {text}"


def check_secrecy(secrets, public):
    for place, texts in public.items():
        for text in texts:
            assert not any(secret in text for secret in secrets), f"a secret is in {place}: {text}"


def check_posts(players, files):
    """`files` are the published rounds, as `export` gives them."""
    for written in players.posts:
        counted = [(file["round"], post) for file in files if (post := _counted(written, file))]
        assert len(counted) <= 1, f"post {written.label} is counted twice"
        number, post = counted[0] if counted else (written.round, None)
        latest = written.round + written.may_seem_late
        assert written.round <= number <= latest, (
            f"post {written.label} of round {written.round} counts in round {number}"
        )
        if not post and _was_left_behind(written, files):
            continue
        _check_versions(written, post)
        if 0 < number < len(files) and not written.deleted and _came_too_late(written, post):
            assert _is_shown(written, files[number]), f"post {written.label} was dropped without a word"


def check_outcomes(rules, players, files, orders, shown):
    """`orders` are the NPCs' turns by round, and `shown` the fighters that `status` gave for each published draft."""
    state = rules.start
    for file in files:
        number = file["round"]
        assert state_of(rules, file["fighters"]) == state, f"round {number} does not begin where the last one ended"
        state = rules.fought(state, _turns(players, file) | orders[number])
        if number in shown:
            assert state_of(rules, shown[number]) == state, f"the outcome of round {number} is wrong"
    assert len({rules.sides[name] for name in state if state[name] != OUT}) <= 1, "the fight is not over"


def check_unattended(rules, players, file):
    """A round that approved itself awaited nobody, and held nothing that the GM should have seen."""
    number, standing = file["round"], {name for name, left in state_of(rules, file["fighters"]).items() if left != OUT}
    declared = {written.author for written, post, _ in _declarations(players, file) if not post["deleted"]}
    assert standing & PLAYERS.keys() <= declared, f"round {number} did not wait for a player"
    assert not file["remarks"], f"round {number} approved itself over {file['remarks']}"
    for _, post, seen in _declarations(players, file):
        targets = [wording.turn.target for wording in seen if wording.turn.face]
        assert not (targets and (targets[0] != targets[-1] or post["deleted"])), (
            f"round {number} approved itself over a change after a roll"
        )


def _check_versions(written, post):
    seen = _seen(written, post) if post else []
    assert all(wording.served for wording in seen), f"post {written.label} has a version that never was"
    assert seen == [wording for wording in written.wordings if wording in seen], f"post {written.label}: wrong order"
    lost = [wording for wording in written.wordings if wording.due and wording not in seen]
    assert not lost, f"post {written.label}, or a version of it, is lost"
    if post:
        assert written.deletion_due <= post["deleted"] <= written.deleted, f"post {written.label}: a wrong deletion"


def _was_left_behind(written, files):
    """A post that seems to have come before the last summary is put before the GM in its own round."""
    if not (written.may_seem_early or written.hidden_in) or written.round > len(files):
        return False
    return written.deleted or _is_shown(written.hidden_in or written, files[written.round - 1])


def _came_too_late(written, post):
    return not post or _seen(written, post)[-1].turn != written.wordings[-1].turn


def _is_shown(written, file):
    remarks = json.dumps(file["remarks"], ensure_ascii=False)
    return (written.wordings[-1].secret or f"Запись {written.label}.") in remarks


def _turns(players, file):
    """D7: the first version that was seen with an attack's roll stands, even if the post is edited or deleted."""
    turns, defences = {}, {}
    for written, post, seen in _declarations(players, file):
        defence = defences.setdefault(written.author, seen[0].turn.defence)
        turns.setdefault(written.author, Turn(defence=defence))
        for turn in (wording.turn for wording in seen if wording.turn.face or not post["deleted"]):
            if not turns[written.author].face:
                turns[written.author] = replace(turn, defence=defence)
    return turns


def _declarations(players, file):
    for written in players.posts:
        if written.wordings[0].secret and (post := _counted(written, file)):
            yield written, post, _seen(written, post)


def _counted(written, file):
    posts = [post for post in file["posts"] if not post["gm"] and _versions(written, post)]
    assert len(posts) <= 1, f"post {written.label} is counted twice"
    return posts[0] if posts else None


def _versions(written, post):
    """Those that hold what was written. A forum may have merged it with its author's other posts."""
    versions = (*post["versions"], post)
    return [one for one in versions if str(written.label) in LABEL.findall(one["text"] + one["master_message"])]


def _seen(written, post):
    """The wordings that the post's versions hold, in their order."""
    if not written.wordings[0].secret:
        return written.wordings
    messages = [one["master_message"] for one in _versions(written, post)]
    assert all(map(SECRET.search, messages)), f"a guest's view of post {written.label} was kept"
    wordings = {wording.secret: wording for wording in written.wordings}
    return [wordings[secret] for secret in dict.fromkeys(SECRET.findall(" ".join(messages))) if secret in wordings]


def _words(text):
    return _TAG.sub("", _PART.sub("", text)).split()
