"""Recognising options by captions that may be in another language."""

import re
from collections.abc import Sequence

from sqlengine.values.types import Member

_AMERICAN = {"zip code": "post code", "state": "county"}  # as the US version captions them
_AMERICAN_WORD = re.compile(rf"\b(?:{'|'.join(_AMERICAN)})\b")


def folded(caption: str) -> str:
    return caption.strip().casefold()


def worldwide(caption: str) -> str:
    """Folded, and in the words that Business Central's names use."""
    return _AMERICAN_WORD.sub(lambda word: _AMERICAN[word[0]], folded(caption))


def ordinals_by_text(members: Sequence[Member], listed: Sequence[Member] = ()) -> dict[str, int]:
    """By folded name and caption. `listed` are the same options, in order, as a file captions them.

    An unknown caption goes by its position, as far as the two lists can be seen to be in step.
    """
    ordinals = {folded(member.name): member.ordinal for member in members}
    ordinals |= {folded(member.caption): member.ordinal for member in members}
    ordinals = {
        folded(its.caption): ordinals[text] for its in listed if (text := worldwide(its.caption)) in ordinals
    } | ordinals
    pairs = [(folded(its.caption), own.ordinal) for its, own in zip(listed, members, strict=False)]
    if all(ordinals.get(text, own) == own for text, own in pairs):
        last_known = max((at for at, (text, _) in enumerate(pairs) if text in ordinals), default=0)
        ordinals.update(pairs if len(listed) == len(members) else pairs[:last_known])
    return ordinals


def lacking(members: Sequence[Member], listed: Sequence[Member]) -> list[str]:
    """The listed captions that are other options. None are, if they may all be translations."""
    known = ordinals_by_text(members, listed)
    captions = [its.caption for its in listed if folded(its.caption)]
    unknown = [caption for caption in captions if folded(caption) not in known]
    return unknown if len(unknown) < len(captions) else []
