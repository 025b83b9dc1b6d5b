"""Recognising options by captions that may be in another language."""

from collections.abc import Sequence

from sqlengine.values.types import Member


def folded(caption: str) -> str:
    return caption.strip().casefold()


def ordinals_by_text(members: Sequence[Member], listed: Sequence[Member] = ()) -> dict[str, int]:
    """By folded name and caption. `listed` are the same options, in order, as a file captions them.

    An unknown caption goes by its position, as far as the two lists can be seen to be in step.
    """
    ordinals = {folded(member.name): member.ordinal for member in members}
    ordinals |= {folded(member.caption): member.ordinal for member in members}
    pairs = [(folded(its.caption), own.ordinal) for its, own in zip(listed, members, strict=False)]
    if all(ordinals.get(text, own) == own for text, own in pairs):
        last_known = max((at for at, (text, _) in enumerate(pairs) if text in ordinals), default=0)
        ordinals.update(pairs if len(listed) == len(members) else pairs[:last_known])
    return ordinals
