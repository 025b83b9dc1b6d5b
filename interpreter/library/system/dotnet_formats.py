""".NET's format strings for dates and numbers, such as `yyyy-MM-dd` and `N2`, which Type Helper takes."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal

from sqlengine.errors import DataError
from sqlengine.values.formatting import format_pattern
from sqlengine.values.moments import SHORT_YEARS
from sqlengine.values.region import Region
from sqlengine.values.types import FieldType, Kind

_TOKEN = re.compile(r"""'([^']*)'|"([^"]*)"|\\(.)|%|([yMdHhmsftz])\4*|.""", re.DOTALL)
_UNIVERSAL = {
    "o": "yyyy-MM-ddTHH':'mm':'ss.fffffffK",
    "r": "ddd, dd MMM yyyy HH':'mm':'ss 'GMT'",
    "s": "yyyy-MM-ddTHH':'mm':'ss",
    "u": "yyyy-MM-dd HH':'mm':'ssZ",
}
_NUMBERS: dict[str, Callable[[datetime], int]] = {
    "M": lambda moment: moment.month,
    "d": lambda moment: moment.day,
    "H": lambda moment: moment.hour,
    "h": lambda moment: moment.hour % 12 or 12,
    "m": lambda moment: moment.minute,
    "s": lambda moment: moment.second,
}


def _custom(pattern: str, region: Region) -> str:
    """What a standard format, which is one letter, stands for."""
    if len(pattern) > 1:
        return pattern
    width = 1 if region.name == "en-US" else 2
    day = "/".join({"D": "d" * width, "M": "M" * width, "Y": "yyyy"}[letter] for letter in region.date_order)
    long = "dddd, MMMM d, yyyy" if region.date_order == "MDY" else "dddd, d MMMM yyyy"
    short, clock = ("h:mm tt", "h:mm:ss tt") if region.twelve_hours else ("HH:mm", "HH:mm:ss")
    regional = {"d": day, "D": long, "t": short, "T": clock, "g": f"{day} {short}", "G": f"{day} {clock}"}
    known = _UNIVERSAL | {"O": _UNIVERSAL["o"], "R": _UNIVERSAL["r"], "": regional["G"]} | regional
    if pattern not in known:
        raise DataError(f"The date format '{pattern}' is not supported. Spell it out, as in yyyy-MM-dd.")
    return known[pattern]


def _literal(token: re.Match[str], region: Region) -> str:
    separators = {"/": region.date_separator, ":": region.time_separator, "%": ""}
    return next((text for text in token.groups()[:3] if text is not None), separators.get(token[0], token[0]))


def _names(letter: str, count: int, region: Region) -> list[str]:
    return [name[:3] if count == 3 else name for name in (region.months if letter == "M" else region.weekdays)]


def format_moment(moment: datetime, pattern: str, region: Region) -> str:
    if pattern in ("r", "R", "u"):
        moment = moment.astimezone(UTC)

    def written(token: re.Match[str]) -> str:
        letter, count = token[4], len(token[0])
        if letter in ("M", "d") and count > 2:
            return _names(letter, count, region)[moment.month - 1 if letter == "M" else moment.weekday()]
        if letter in _NUMBERS:
            return f"{_NUMBERS[letter](moment):0{min(count, 2)}}"
        if letter == "z" or token[0] == "K":
            offset = moment.isoformat()[-6:]
            return offset[:3] if letter and count < 3 else offset
        year = moment.year if count > 2 else moment.year % 100
        parts = {"y": f"{year:0{count}}", "f": f"{moment:%f}0"[:count], "t": ("AM", "PM")[moment.hour > 11][:count]}
        return parts.get(letter) or _literal(token, region)

    return _TOKEN.sub(written, _custom(pattern, region))


def parse_moment(text: str, pattern: str, region: Region) -> datetime:
    """Without a zone unless the text names one. Text that does not fit the pattern is a ValueError."""
    tokens = list(_TOKEN.finditer(_custom(pattern, region)))
    found, at = {"z": "Z"} if pattern in ("r", "R", "u") else {}, 0
    for token in tokens:
        part = re.compile(_expected(token, region), re.IGNORECASE).match(text, at)
        if not part:
            raise ValueError(text)
        found[token[4] or {"K": "z"}.get(token[0], "")], at = _in_digits(part[0], token, region), part.end()
    if at < len(text):
        raise ValueError(text)
    return _assembled(found)


def _expected(token: re.Match[str], region: Region) -> str:
    letter, count = token[4], len(token[0])
    if letter in ("M", "d") and count > 2:
        return "|".join(map(re.escape, sorted(_names(letter, count, region), key=len, reverse=True)))
    if letter == "z" or token[0] == "K":
        return "Z|[-+][0-9]{2}(?::[0-9]{2})?|"
    if letter == "t":
        return "[AP]M?"
    if letter:
        return "[0-9]{1,2}" if count == 1 and letter != "f" else f"[0-9]{{{count}}}"
    return re.escape(_literal(token, region))


def _in_digits(text: str, token: re.Match[str], region: Region) -> str:
    if token[4] == "M" and len(token[0]) > 2:
        return str([name.lower() for name in _names("M", len(token[0]), region)].index(text.lower()) + 1)
    return text


def _assembled(found: dict[str, str]) -> datetime:
    def number(letter: str, default: int = 0) -> int:
        return int(found[letter]) if found.get(letter, "").isdecimal() else default

    year = number("y", datetime.now().year)
    hour = number("H", number("h") % 12 + 12 * found.get("t", "").upper().startswith("P"))
    year = SHORT_YEARS[(year - SHORT_YEARS.start) % 100] if year < 100 else year
    microsecond = int(found.get("f", "")[:6].ljust(6, "0"))
    moment = datetime(year, number("M", 1), number("d", 1), hour, number("m"), number("s"), microsecond)
    return datetime.fromisoformat(moment.isoformat() + found.get("z", "").upper())


def format_number(number: Decimal, pattern: str, region: Region) -> str:
    if standard := re.fullmatch("(?i)([NF])([0-9]{1,2})?", pattern):
        least = most = int(standard[2] or 2)
        grouped, digits = standard[1] in "Nn", 1
    elif custom := re.fullmatch(r"([#,]*[0,]*)(?<=[#0])(?:\.(0{0,28})(#{0,28}))?", pattern):
        least, most = len(custom[2] or ""), len((custom[2] or "") + (custom[3] or ""))
        grouped, digits = "," in custom[1], custom[1].count("0")
    elif pattern in ("", "G", "g"):
        least, most, grouped, digits = 0, 28, False, 1
    else:
        raise DataError(f"The number format '{pattern}' is not supported. Use N2, F2, G or a form such as #,##0.00.")
    layout = f"<Precision,{least}:{most}><Sign><Integer{' Thousand' * grouped}><Decimals>"
    text = format_pattern(number, FieldType(Kind.DECIMAL), region, layout)
    return re.sub("[0-9]+", lambda whole: whole[0].lstrip("0").rjust(1 if grouped else digits, "0"), text, count=1)
