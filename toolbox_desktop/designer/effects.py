"""What passes from one step to the next."""

from dataclasses import dataclass, field

from sqlengine.storage.changes import ChangeSet
from sqlengine.values.types import Value


@dataclass(frozen=True, slots=True)
class RecordKey:
    table: int
    key: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class Basis:
    """What earlier steps saw and wrote."""

    revision: int | None = None  # of the company; None until a step has run
    changes: ChangeSet | None = None


@dataclass(slots=True)
class Effects:
    """What a step finds and leaves behind, besides rows."""

    record: RecordKey | None = None  # the data context
    taken_names: tuple[str, ...] = ()  # of earlier outputs
    outputs: dict[str, bytes] = field(default_factory=dict)
    revision: int | None = None  # that it ran on
    is_stale: bool = False  # the company has moved on from the basis, so nothing ran
