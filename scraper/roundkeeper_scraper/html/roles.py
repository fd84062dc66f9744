"""What a profile says that the elements of a post's body are."""

from bs4 import Tag

from roundkeeper_scraper.html.document import text_of
from roundkeeper_scraper.html.labels import label_pattern
from roundkeeper_scraper.html.markup import Mark, Piece
from roundkeeper_scraper.html.selectors import selector
from roundkeeper_scraper.profile import HtmlProfile


class Roles:
    def __init__(self, profile: HtmlProfile, label: str) -> None:
        self._label = label
        self._caption = selector(profile.caption)
        meanings: list[tuple[str, Piece]] = [
            (profile.skip, ""),
            (profile.hide, Mark("hide")),
            (profile.spoiler, Mark("spoiler")),
            (profile.quote, Mark("quote")),
        ]
        self._meanings = [(selector(css), piece) for css, piece in meanings if css]

    def __call__(self, tag: Tag) -> Piece | None:
        if self._caption.matches(tag):
            # A caption is the forum's wording, unless the player made it the label.
            labelled = label_pattern(self._label).search(text_of(tag).rstrip(":") + ":")
            return f"\n{self._label}\n" if labelled else ""
        for css, piece in self._meanings:
            if css.matches(tag):
                return piece
        return None
