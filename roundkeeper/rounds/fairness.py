"""Whether a fight is fair, in a word."""

from dataclasses import dataclass

from roundkeeper_resolver.odds.figures import Odds

# The leader's share of the fights that it or the runner-up won, up to which each word holds.
_LEADS = ((0.56, "even"), (0.68, "edge"), (0.9, "favourite"), (1.0, "certain"))
_WIDEST_MARGIN = 0.12


@dataclass(frozen=True)
class Verdict:
    code: str  # the phrase `odds_verdict.<code>`
    leader: str = ""
    second: str = ""


def verdict_on(odds: Odds) -> Verdict:
    standing = {fighter.side for fighter in odds.fighters}
    sides = sorted((side for side in odds.wins if side in standing), key=lambda side: -odds.wins[side])
    shares = [odds.wins[side] for side in sides]
    if odds.draws >= 0.5:
        return Verdict("endless" if odds.cut_off >= odds.draws / 2 else "drawn")
    if len(sides) < 2:  # the rules have a way of their own to win
        return Verdict("favourite", *sides)
    if odds.margin > _WIDEST_MARGIN and shares[0] - shares[1] < 2 * odds.margin:
        return Verdict("unsure")
    lead = shares[0] / (shares[0] + shares[1] or 1)
    code = next(code for most, code in _LEADS if lead <= most)
    if code == "even" and shares[-1] < shares[0] * 2 / 3:
        code = "two_lead"
    elif code == "certain" and shares[0] < 0.9:
        code = "favourite"
    return Verdict(code, *sides[:2])
