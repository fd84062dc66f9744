"""Canonical BBCode in the tags that one forum understands."""

from roundkeeper_resolver.bbcode import Token, tokens, without_controls
from roundkeeper_resolver.records.base import Record

# Where a forum has no noparse. An invisible character after the bracket would not do: some forums drop those first.
_LOOK_ALIKES = str.maketrans("[]", "［］")


class Dialect(Record):
    tags: dict[str, str] = {}  # those that differ, by canonical name; "" if the forum has nothing like it
    titled: dict[str, str] = {}  # how a tag opens when it has a parameter, which stands at {}

    def translate(self, source: str) -> str:
        source = without_controls(source)
        parts, inert = [], False
        last_closing = max((tag.start for tag in tokens(source) if tag.tag == "noparse" and tag.closes), default=-1)
        for token in tokens(source):
            if token.tag is None:
                text = source[token.start : token.end]
                parts.append(text.translate(_LOOK_ALIKES) if inert and self.tags.get("noparse") == "" else text)
            elif token.tag != "noparse" or token.start <= last_closing:
                parts.append(self._tag(token.tag, token, source[token.start : token.end]))
                inert = token.tag == "noparse" and not token.closes
        return "".join(parts)

    def _tag(self, tag: str, token: Token, written: str) -> str:
        name = self.tags.get(tag, tag)
        bare = f"[{'/' * token.closes}{name}]" if name else ""
        if tag == "li" and name in ("*", "") and token.closes:
            return "" if name else "\n"
        if not token.parameter:
            return bare
        title = token.parameter.removeprefix("text=").strip('"').replace('"', "'")
        if tag in self.titled:
            return self.titled[tag].replace("{}", title)
        if tag in ("spoiler", "quote"):
            return f"[b]{title}[/b]\n{bare}"
        return written if tag not in self.tags else bare
