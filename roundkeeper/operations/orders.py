"""The NPCs' orders."""

from roundkeeper.store.drafts import Draft


def lacking_orders(draft: Draft) -> list[str]:
    declared = {one.actor for one in draft.outcome.declarations}
    npcs = {one["name"] for one in draft.outcome.fighters if one.get("npc")}
    return [name for name in draft.outcome.waiting_for if name in npcs - declared]
