"""What a thread's channel makes of its posts."""

from roundkeeper_resolver.records.posts import Channel, Post


def in_channel(post: Post, channel: Channel) -> Post:
    """In a private thread, a player's post that has no master message is one."""
    if channel != "private":
        return post if post.channel == channel else post.model_copy(update={"channel": channel})
    changes: dict[str, object] = {"channel": channel, "message_public": False}
    if not post.master_message and not post.gm:
        parts = [post.text, *(block.text for block in post.private if not block.recipients)]
        talk = [block for block in post.private if block.recipients]
        changes |= {"text": "", "private": talk, "master_message": "\n".join(filter(None, parts))}
    return post.model_copy(update=changes)
