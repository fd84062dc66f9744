"""A stretch of tokens with at most one thing done."""

from dataclasses import dataclass, field

from roundkeeper_resolver.rulesets.tactical.reader.tokens import Token

ATTACKING = frozenset({"strike", "cut", "shoot", "throw", "burst", "volley", "discharge"})
MOVING = frozenset({"move", "run", "advance", "retreat", "sprint", "run_up"})
# The cues that tell of something done.
DEEDS = frozenset(
    {
        *(ATTACKING | MOVING),
        *("suppress", "pin", "grapple", "seize", "disarm", "snatch", "unbalance", "knock", "fell", "hide", "occupy"),
        *("leave", "swap", "draw", "stow", "unjam", "mend", "juggle", "aim", "soften", "lessen", "coordinate"),
        *("pass", "wait", "spell"),
    }
)
_TELL_NO_DEED = frozenset({"fallen", "alive", "feasible", "plain", "drop", "unreal"})
OPENERS = frozenset({"if", "or", "purpose", "aside_clause"})


@dataclass(eq=False)
class Clause:
    tokens: list[Token]
    sentence: int
    lead: str = ""  # the punctuation and the conjunctions before it
    question: bool = False
    ends_sentence: bool = True
    corrects: bool = False  # «точнее, в Гоблина»: it takes back what was just said
    cues: set[str] = field(default_factory=set)
    verb: Token | None = None  # the last one

    def add(self, token: Token) -> None:
        self.tokens.append(token)
        self.cues |= token.cues
        self.verb = token if token.verb else self.verb

    def absorb(self, other: "Clause") -> None:
        for token in other.tokens:
            self.add(token)
        self.ends_sentence = other.ends_sentence

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def says(self, *keys: str) -> bool:
        return any(token.key in keys for token in self.tokens)

    def with_cue(self, *cues: str) -> list[Token]:
        return [token for token in self.tokens if not token.cues.isdisjoint(cues)]

    def opens_with(self, *cues: str) -> bool:
        """«В случае» and «на котором» open with their second word."""
        first = next((token for token in self.tokens if token.readings or token.mention), None)
        return bool(first and not first.cues.isdisjoint(cues))

    @property
    def opens_with_a_subject(self) -> bool:
        mention = self.tokens[0].mention
        return mention is not None and mention.cases == {"nom"}

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end

    @property
    def comes_later(self) -> bool:
        return self.lead.rstrip().endswith(("а", "затем", "потом", "после"))

    @property
    def verbs(self) -> list[Token]:
        return [token for token in self.tokens if token.verb]

    @property
    def names(self) -> list[Token]:
        return [token for token in self.tokens if token.mention]

    @property
    def people(self) -> list[Token]:
        return [token for token in self.tokens if token.mention or token.pronoun]

    @property
    def weapons(self) -> list[Token]:
        return [token for token in self.tokens if token.weapon]

    @property
    def strange_verbs(self) -> list[Token]:
        return [token for token in self.verbs if token.cues <= _TELL_NO_DEED]

    @property
    def strange_nouns(self) -> list[Token]:
        return [token for token in self.tokens if token.noun and not token.cues and not token.weapon]

    @property
    def negated(self) -> bool:
        pairs = zip(self.tokens, self.tokens[1:], strict=False)
        declined = len(self.tokens) > 1 and self.tokens[-1].key == "нет"
        dismissed = self.has("instead") or (self.has("judgement") and any(token.is_("INFN") for token in self.verbs))
        return (
            declined
            or dismissed
            or any(first.key == "не" and (second.verb or second.cues & DEEDS) for first, second in pairs)
        )
