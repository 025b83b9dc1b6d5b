"""What `$metadata` says of a service's entity sets."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sqlengine.errors import did_you_mean
from sqlengine.values.types import FieldType, Kind, Member
from toolbox_desktop.transfer.live.connection import PullError

_KINDS = {
    "Boolean": Kind.BOOLEAN, "Byte": Kind.INTEGER, "Int16": Kind.INTEGER, "Int32": Kind.INTEGER,
    "Int64": Kind.BIG_INTEGER, "Decimal": Kind.DECIMAL, "Double": Kind.DECIMAL, "Single": Kind.DECIMAL,
    "Date": Kind.DATE, "DateTimeOffset": Kind.DATE_TIME, "TimeOfDay": Kind.TIME, "Duration": Kind.DURATION,
    "Guid": Kind.GUID,
}  # fmt: skip
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


@dataclass(frozen=True, slots=True)
class EntityType:
    properties: dict[str, FieldType]  # without streams, which are links and no values
    key: list[str]


class Metadata:
    def __init__(self, content: bytes, service: str) -> None:
        self._service = service
        try:
            root = ElementTree.fromstring(content)
            self._sets = {
                each.attrib["Name"]: _local(each.attrib["EntityType"]) for each in root.iterfind(".//{*}EntitySet")
            }
            self._types = {each.attrib["Name"]: each for each in root.iterfind(".//{*}EntityType")}
            self._enums = {each.attrib["Name"]: _enum(each) for each in root.iterfind(".//{*}EnumType")}
        except (SyntaxError, KeyError, ValueError) as error:
            raise PullError(f"The $metadata of {service} cannot be read: {error}.") from None

    def __contains__(self, entity_set: str) -> bool:
        return self._sets.get(entity_set) in self._types

    def spelled(self, name: str) -> str:
        """The entity set with this name in any case."""
        if found := next((each for each in (name, *self._sets) if each in self and each.lower() == name.lower()), None):
            return found
        raise PullError(f"{self._service} has no entity set {name}{did_you_mean(name, self._sets)}")

    def type_of(self, entity_set: str) -> EntityType:
        declared = self._types[self._sets[self.spelled(entity_set)]]
        values = (each for each in declared.iterfind("{*}Property") if each.get("Type") != "Edm.Stream")
        properties = {each.get("Name", ""): self._field_type(each) for each in values}
        return EntityType(properties, [each.get("Name", "") for each in declared.iterfind("{*}Key/{*}PropertyRef")])

    def _field_type(self, declared: Element) -> FieldType:
        """What has no field type, such as a list, is kept as JSON text."""
        type = declared.get("Type", "")
        if not type.startswith("Edm."):
            return self._enums.get(_local(type), FieldType(Kind.TEXT))
        return FieldType(_KINDS.get(_local(type), Kind.TEXT))


def unescaped(name: str) -> str:
    """`Positive_x0020_Adjmt_x002E_` is `Positive Adjmt.`"""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name)


def _local(name: str) -> str:
    return name.rpartition(".")[2]


def _enum(declared: Element) -> FieldType:
    members = enumerate(declared.iterfind("{*}Member"))
    named = ((int(each.get("Value", position)), unescaped(each.attrib["Name"])) for position, each in members)
    return FieldType(Kind.OPTION, members=tuple(Member(ordinal, name, name) for ordinal, name in named))
