"""The values of the system fields."""

import getpass
import os
import uuid
from functools import cache
from itertools import count

from sqlengine.values import dates


@cache
def user_name() -> str:
    return getpass.getuser()


@cache
def user_id() -> bytes:
    return uuid.uuid5(uuid.NAMESPACE_OID, user_name()).bytes


def now() -> int:
    return dates.as_stored(dates.now())


class Stamps:
    def __init__(self) -> None:
        self.row_version = 0
        # Rising ids, as in Business Central, keep inserts at the end of their index.
        self._ids = count(dates.now() << 80 | int.from_bytes(os.urandom(10)) >> 1)

    def next_id(self) -> bytes:
        return next(self._ids).to_bytes(16)

    def next_version(self) -> int:
        self.row_version += 1
        return self.row_version
