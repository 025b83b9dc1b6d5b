"""How a company writes numbers, dates and times."""

import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import cache

from sqlengine.errors import DataError
from sqlengine.values.dates import UNIX_EPOCH

_LAST_ZONE_SECOND = 32_000_000_000  # Windows knows no zone rules before 1970 or after 3000


@dataclass(frozen=True, slots=True)
class Region:
    name: str
    decimal_point: str = "."
    thousands: str = ","
    date_order: str = "MDY"
    date_separator: str = "/"
    time_separator: str = ":"
    twelve_hours: bool = True
    months: tuple[str, ...] = (
        *("January", "February", "March", "April", "May", "June"),
        *("July", "August", "September", "October", "November", "December"),
    )
    weekdays: tuple[str, ...] = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    zone: tzinfo | None = None  # None is the machine's

    def to_local(self, moment: int) -> int:
        """A DateTime as the clock on the wall shows it."""
        return moment + self._offset(moment)

    def to_utc(self, local: int) -> int:
        return local - self._offset(local - self._offset(local))

    def _offset(self, moment: int) -> int:
        second = min(max((moment - UNIX_EPOCH) // 1000, 86_400), _LAST_ZONE_SECOND)
        if self.zone is None:
            return time.localtime(second).tm_gmtoff * 1000
        offset = datetime.fromtimestamp(second, self.zone).utcoffset()
        return int(offset.total_seconds()) * 1000 if offset else 0


EN_US = Region("en-US")
INVARIANT = Region("", twelve_hours=False, zone=UTC)


@cache
def region(name: str) -> Region:
    """The region with a name such as de-DE."""
    return EN_US if name.lower().replace("_", "-") == "en-us" else _look_up(name)


def _look_up(name: str) -> Region:
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(name.replace("_", "-"), sep="-")
    except (ValueError, UnknownLocaleError):
        raise DataError(f"There is no region '{name}'. Name a language and a country, such as de-DE.") from None
    symbols = locale.number_symbols["latn"]
    day, clock = locale.date_formats["short"].pattern, locale.time_formats["short"].pattern
    separator = re.search(r"[-./]", day)
    return Region(
        name=str(locale).replace("_", "-"),
        decimal_point=symbols["decimal"],
        thousands=symbols["group"].replace("\u202f", "\xa0"),
        date_order="".join(sorted("DMY", key=re.sub("'.*?'", "", day).upper().find)),
        date_separator=separator[0] if separator else "/",
        time_separator="." if ".mm" in clock else ":",
        twelve_hours="h:" in clock or "h." in clock,
        months=tuple(locale.months["stand-alone"]["wide"][month] for month in range(1, 13)),
        weekdays=tuple(locale.days["stand-alone"]["wide"][weekday] for weekday in range(7)),
    )
