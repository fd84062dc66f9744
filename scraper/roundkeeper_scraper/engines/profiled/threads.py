"""A thread's addresses. They are built from the profile: a link on a page only tells which pages there are."""

import re
from collections import Counter
from dataclasses import dataclass

from roundkeeper_scraper.addresses import joined, origin, same_site
from roundkeeper_scraper.html.document import Document
from roundkeeper_scraper.profile import ForumProfile


@dataclass(frozen=True)
class Topic:
    profile: ForumProfile
    root: str  # what stands before the part that the profile's pattern matches
    id: str
    name: str  # the id as addresses spell it, which may be with a slug

    @classmethod
    def at(cls, address: str, base: str, profile: ForumProfile) -> "Topic | None":
        """From a link or a bare id. A link to a mirror is moved to the forum's own host."""
        if address.isascii() and address.isdigit():
            address = cls(profile, base, address, address).url(profile.first_page)
        address = joined(base, address)
        if not (found := re.search(profile.thread_pattern, address)):
            return None
        path = re.sub(r"^[^/]*//[^/]*", "", address[: found.start()])
        return cls(profile, origin(base) + path, found["id"], found.groupdict().get("thread") or found["id"])

    @classmethod
    def shown_on(cls, page: Document, profile: ForumProfile) -> "Topic | None":
        """The thread that a page links to most, which is its own."""
        links = [link for link in page.links("") if not origin(page.url) or same_site(link, page.url)]
        topics = [topic for link in links if (topic := cls.at(link, page.url or link, profile))]
        ids = Counter(topic.id for topic in topics).most_common(1)
        return next(topic for topic in topics if topic.id == ids[0][0]) if ids else None

    def url(self, page: int) -> str:
        first = page == self.profile.first_page
        return self.filled(self.profile.thread_url if first else self.profile.page_url, page=page)

    def filled(self, template: str, *, page: int = 0, post: str = "") -> str:
        return self.root + template.format(id=self.id, thread=self.name, page=page, post=post)

    def page_of(self, link: str) -> int | None:
        """The page's number or offset, if the link is to this thread on this site."""
        found = re.search(self.profile.thread_pattern, link)
        if not found or found["id"] != self.id or not same_site(link, self.root):
            return None
        page = re.search(self.profile.page_pattern, link)
        number = page["page"] if page else ""
        return (
            max(int(number), self.profile.first_page)
            if re.fullmatch("[0-9]{1,9}", number or "")
            else self.profile.first_page
        )
