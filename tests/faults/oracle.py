"""What must hold after a fight. It trusts the forum, the players' record and its own arithmetic, not the store."""

import json
from collections import Counter

from tests.faults.players import LABEL, MARKER, SECRET, SHEETS


def check_publications(board, approved, promised, pasted):
    """`approved` holds each text that the GM said yes to, and `promised` those that roundkeeper said it had taken."""
    rooms = [[entry.text for entry in board.posts(room) if entry.character is None] for room in board.rooms]
    for texts in rooms:
        assert all(text in approved or text in pasted for text in texts), "an unapproved text is on the forum"
        editions = Counter(MARKER.search(text).groups() for text in texts)
        assert max(editions.values(), default=1) == 1, "a summary is on the forum twice"
        markers = [MARKER.search(text)[0] for text in texts]
        assert markers == [MARKER.search(text)[0] for text in promised], "the forum's summaries are not those approved"
        assert all(text in promised or text in pasted for text in texts), "a withdrawn text is on the forum"


def check_secrecy(secrets, public):
    for place, texts in public.items():
        for text in texts:
            assert not any(secret in text for secret in secrets), f"a secret is in {place}: {text}"


def check_posts(players, files):
    """`files` are the published rounds, as `export` gives them."""
    counted = [(file["round"], _label(post), post) for file in files for post in file["posts"] if not post["gm"]]
    assert len({label for _, label, _ in counted}) == len(counted), "a post is counted twice"
    found = {label: (number, post) for number, label, post in counted}
    for written in players.posts:
        number, post = found.get(written.label, (written.round, None))
        assert number == written.round, f"post {written.label} of round {written.round} counts in round {number}"
        _check_versions(written, post)
        if 0 < written.round < len(files) and not written.deleted:
            _check_shown(written, post, files[written.round]["remarks"])


def check_outcomes(players, files, shown):
    """`shown` holds, for each round, the `status` whose draft was published last."""
    state = {name: (sheet.armor, False) for name, sheet in SHEETS.items()}
    for file, status in zip(files, shown, strict=True):
        assert _state(file["fighters"]) == state, f"round {file['round']} does not begin where the last one ended"
        state = _fought(state, _attacks(players, file))
        assert _state(status["fighters"]) == state, f"the outcome of round {file['round']} is wrong"
    assert len({SHEETS[name].side for name, (_, out) in state.items() if not out}) <= 1, "the fight is not over"


def _check_versions(written, post):
    seen = _secrets(post) if post else []
    may = [wording.secret for wording in written.wordings if wording.served]
    must = [wording.secret for wording in written.wordings if wording.due]
    assert seen == [secret for secret in may if secret in seen], f"post {written.label} has a version that never was"
    assert set(must) <= set(seen), f"post {written.label}, or a version of it, is lost"
    if post:
        assert written.deletion_due <= post["deleted"] <= written.deleted, f"post {written.label}: a wrong deletion"


def _check_shown(written, post, remarks):
    """What came too late for its round's summary is put before the GM in the next."""
    last = written.wordings[-1].secret
    if not post or _secrets(post)[-1] != last:
        words = last or f"Запись {written.label}."
        assert words in json.dumps(remarks, ensure_ascii=False), f"post {written.label} was dropped without a word"


def _attacks(players, file):
    """D7: the first version that was seen with a roll stands, even if the post is edited or deleted."""
    seen = {secret for post in file["posts"] for secret in _secrets(post)}
    for written in players.declarations(file["round"]):
        rolled = [wording for wording in written.wordings if wording.secret in seen and wording.face]
        if rolled:
            yield written.author, rolled[0].target, rolled[0].face


def _fought(before, attacks):
    """S2, S3 and S9. Each fighter is their armor, and whether they are out."""
    after = dict(before)
    for actor, target, face in attacks:
        if before[actor][1] or before[target][1]:
            continue
        margin = face + SHEETS[actor].weapon - SHEETS[actor].coolness
        armor, out = after[target]
        if margin >= before[target][0]:
            after[target] = armor, True
        elif margin >= 0:
            after[target] = max(armor - 1, 0), out
    return {name: (0 if out else armor, out) for name, (armor, out) in after.items()}


def _state(fighters):
    return {one["name"]: (0, True) if one.get("out") else (one.get("armor", 0), False) for one in fighters}


def _label(post):
    return int(LABEL.search(post["text"])[1])


def _secrets(post):
    messages = (SECRET.search(version["master_message"]) for version in (*post["versions"], post))
    return [found[0] if found else None for found in messages]
