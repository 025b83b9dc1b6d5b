"""The built-ins as people look them up: all overloads of a name together, and a search over them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from interpreter.library.registry import Builtin, all_builtins
from interpreter.library.unsupported import MISSING

_TOOLBOX_ONLY = re.compile("Excel[A-Za-z]+|Dump")
_FILLER = frozenset({"a", "an", "and", "as", "by", "for", "from", "how", "in", "is", "of", "the", "to", "with"})


@dataclass(frozen=True, slots=True)
class Entry:
    owner: str  # empty for a function
    name: str
    overloads: tuple[Builtin, ...] = ()
    missing_because: str = ""  # why ToolBox does not run it

    @property
    def title(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def signatures(self) -> list[str]:
        """Without the owner."""
        return [each.heading[each.heading.index(f"{each.name}(") :] for each in self.overloads]

    @property
    def description(self) -> str:
        if self.missing_because:
            return f"Not supported: {self.missing_because}."
        texts = list(dict.fromkeys(each.description for each in self.overloads))
        distinct = [text for text in texts if not any(text != other and other.startswith(text) for other in texts)]
        return " ".join(distinct) + (" ToolBox only." if is_toolbox_only(self.overloads[0]) else "")

    @property
    def example(self) -> tuple[str, str] | None:
        examples = (each.example for each in self.overloads if each.example)
        return next((example for example in examples if self.name in example[0]), None)

    def __str__(self) -> str:
        owner = self.title.removesuffix(self.name)
        lines = [*([owner + signature for signature in self.signatures] or [self.title]), f"  {self.description}"]
        if self.example:
            lines.append("  Example: {} gives {}".format(*self.example))
        return "\n".join(lines)


def is_toolbox_only(builtin: Builtin) -> bool:
    """Whether code that calls it would not compile in Business Central."""
    return not builtin.owner and bool(_TOOLBOX_ONLY.fullmatch(builtin.name))


@cache
def entries() -> tuple[Entry, ...]:
    """Supported or not, by owner and then name."""
    overloads: defaultdict[tuple[str, str], list[Builtin]] = defaultdict(list)
    for each in all_builtins():
        overloads[each.owner, each.name].append(each)
    supported = (Entry(owner, name, tuple(found)) for (owner, name), found in overloads.items())
    return tuple(sorted((*supported, *_missing()), key=lambda entry: (entry.owner.lower(), entry.name.lower())))


def _missing() -> Iterator[Entry]:
    for reason, titles in MISSING.items():
        for owner, _, name in (title.rpartition(".") for title in titles):
            yield Entry(owner, name, missing_because=reason)


def search(query: str, limit: int = 12) -> list[Entry]:
    """The best matches for names, near names or plain words, such as `CalcDate`, `json array` or `end of month`."""
    words = [word for word in re.findall(r"\w+", query[:200].lower()) if word not in _FILLER]
    scored = [(_score(words, query.lower().strip(), entry), entry) for entry in entries()]
    best = sorted((pair for pair in scored if pair[0]), key=lambda pair: (-pair[0], len(pair[1].title)))
    return [entry for _, entry in best[:limit]]


def _score(words: list[str], phrase: str, entry: Entry) -> int:
    from rapidfuzz import fuzz

    name, text = entry.name.lower(), entry.description.lower()
    weights = {
        **dict.fromkeys(re.findall(r"\w+", f"{text} {text.replace('s ', ' ')}"), 3),
        **dict.fromkeys(_parts(entry.name), 4),
        **dict.fromkeys((*_parts(entry.owner), entry.owner.lower()), 5),
        name: 8,
    }
    score = sum(weights.get(word) or 4 * (fuzz.ratio(word, name) >= 80 or name.startswith(word)) for word in words)
    return score + 6 * (len(words) > 1 and phrase in text)


def _parts(name: str) -> list[str]:
    return [part.lower() for part in re.findall("[A-Z][a-z0-9]+|[A-Z]+(?![a-z])", name)]
