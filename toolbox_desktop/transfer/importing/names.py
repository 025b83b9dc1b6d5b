"""The XML element names by which configuration packages call tables and fields."""

import re

from sqlengine.schema.model import Field, Table

_NOT_IN_XML = re.compile(r"[^\w-]")
_LAST_NUMBER = re.compile(r"[0-9]+(?=[^0-9]*$)")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


def element_name(name: str) -> str:
    """`Sell-to Customer No.` is `Sell_toCustomerNo`."""
    prefix = "" if name[:1].isalpha() or name[:1] in "_:" else "_"
    return prefix + _NOT_IN_XML.sub("", name).replace("-", "_")


def fields_by_element(table: Table) -> dict[str, Field]:
    """Where two names give one element, the later field's name gets a 1, or has its last number raised."""
    found: dict[str, Field] = {}
    for field in sorted((field for field in table.fields if field.is_stored), key=lambda field: field.id):
        name = field.name
        while element_name(name) in found:
            name, raised = _LAST_NUMBER.subn(lambda number: str(int(number[0]) + 1).zfill(len(number[0])), name)
            name += "" if raised else "1"
        found[element_name(name)] = field
    return found


def readable_name(element: str, caption: str = "") -> str:
    """A name that gives this element. The real one cannot be known, so it follows the caption as far as that fits."""
    words = caption.split()
    while words and not element.startswith(element_name(" ".join(words))):
        words.pop()
    rest = element.removeprefix(element_name(" ".join(words)))
    return " ".join([*words, _WORD_START.sub(" ", rest.replace("_", "-"))]).strip()
