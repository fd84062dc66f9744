"""Taking the blocks that not everyone sees out of a post."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from roundkeeper_scraper.html.markup import Mark, Piece, to_bbcode


@dataclass
class Block:
    recipients: str = ""
    quoted: bool = False
    struck: bool = False
    pieces: list[Piece] = field(default_factory=list)

    def bbcode(self) -> str:
        text = to_bbcode(self.pieces)
        for tag, applies in (("strike", self.struck), ("quote", self.quoted)):
            text = f"[{tag}]{text}[/{tag}]" if text and applies else text
        return text


def take_hidden(pieces: Iterable[Piece]) -> tuple[list[Piece], list[Block]]:
    """The public rest, and each `hide` block without those inside it."""
    public = Block()
    inside, hidden = [public], []
    depth: Counter[str] = Counter()
    for piece in pieces:
        if isinstance(piece, Mark):
            depth[piece.tag] += -1 if piece.closes else 1
        if not isinstance(piece, Mark) or piece.tag != "hide":
            inside[-1].pieces.append(piece)
        elif piece.closes:
            inside.pop()
        else:
            if not str(next(reversed(inside[-1].pieces), "\n")).endswith("\n"):
                inside[-1].pieces.append("\n")
            inside.append(Block(piece.parameter, quoted=depth["quote"] > 0, struck=depth["strike"] > 0))
            hidden.append(inside[-1])
    return public.pieces, hidden
