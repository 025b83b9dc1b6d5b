"""TextBuilder and BigText: texts that are changed in place."""

from io import StringIO

from interpreter.library.arguments import HIGHEST, LONGEST_PADDING, check_range, invalid_argument
from interpreter.library.formats import shown_as
from interpreter.library.registry import builtin, data_type
from interpreter.library.streams import InStream, OutStream
from interpreter.library.strings import str_pos
from interpreter.runtime.errors import refuse
from interpreter.runtime.session import Session
from interpreter.runtime.utf16 import joined, units
from interpreter.runtime.values import Ref, Variant
from interpreter.types import TEXT
from sqlengine.errors import DataError


@data_type("TextBuilder")
@data_type("BigText")
class Builder(StringIO):
    """Holds UTF-16 units and always stands at its end, so that `tell` is its length."""

    capacity = 16

    def __init__(self) -> None:
        super().__init__(newline="")

    def holds(self, start: int, count: int) -> bool:
        return start >= 1 and 0 <= count <= self.tell() - start + 1

    def part(self, start: int, count: int) -> str:
        end = self.tell()
        self.seek(start - 1)
        text = self.read(count)
        self.seek(end)
        return joined(text)

    def splice(self, start: int, count: int, text: str) -> bool:
        self.seek(start - 1 + count)
        rest = self.read()
        self.seek(start - 1)
        self.truncate()
        self.write(units(text) + rest)
        return True


def _outside(builder: Builder, start: int, count: int) -> str:
    return invalid_argument("TextBuilder", f"It holds {builder.tell()} characters, not {count} from position {start}.")


@builtin(
    "TextBuilder.Append(Text: Text): Boolean",
    example=("var B: TextBuilder; begin B.Append('to'); B.Append('day'); Message(B.ToText()); end;", "today"),
    inline="builder.write(text if text.isascii() else units(text)) >= 0",
)
def append(builder: Builder, text: str) -> bool:
    """Adds text at the end."""
    builder.write(units(text))
    return True


@builtin("TextBuilder.AppendLine(Text?: Text): Boolean")
def append_line(builder: Builder, text: str = "") -> bool:
    """Adds text and then CR LF."""
    return append(builder, text + "\r\n")


@builtin("TextBuilder.ToText(): Text")
def to_text(builder: Builder) -> str:
    """All that was built."""
    return joined(builder.getvalue())


@shown_as("TextBuilder", "BigText")
def _shown(session: Session, builder: Builder) -> Variant:
    return Variant(TEXT, to_text(builder))


@builtin("TextBuilder.ToText(StartIndex: Integer, Count: Integer): Text")
def part_to_text(builder: Builder, start: int, count: int) -> str:
    """Count characters from StartIndex."""
    if not builder.holds(start, count):
        raise DataError(_outside(builder, start, count))
    return builder.part(start, count)


@builtin("TextBuilder.Insert(Position: Integer, Text: Text): Boolean")
def insert(used: bool, builder: Builder, start: int, text: str) -> bool:
    """Inserts text at a position, counted from 1."""
    return builder.splice(start, 0, text) if builder.holds(start, 0) else refuse(used, _outside(builder, start, 0))


@builtin("TextBuilder.Remove(StartIndex: Integer, Count: Integer): Boolean")
def remove(used: bool, builder: Builder, start: int, count: int) -> bool:
    """Removes Count characters from StartIndex."""
    if not builder.holds(start, count):
        return refuse(used, _outside(builder, start, count))
    return builder.splice(start, count, "")


@builtin(
    "TextBuilder.Replace(OldText: Text, NewText: Text): Boolean",
    "TextBuilder.Replace(OldText: Text, NewText: Text, StartIndex: Integer, Count: Integer): Boolean",
)
def replace(used: bool, builder: Builder, old: str, new: str, start: int = 1, count: int | None = None) -> bool:
    """Replaces every OldText, in the whole or in a range."""
    count = builder.tell() if count is None else count
    if not old:
        return refuse(used, invalid_argument("TextBuilder", "OldText cannot be an empty string."))
    if not builder.holds(start, count):
        return refuse(used, _outside(builder, start, count))
    return builder.splice(start, count, builder.part(start, count).replace(old, new))


@builtin("TextBuilder.Clear()")
def clear(builder: Builder) -> None:
    """Removes all characters."""
    builder.splice(1, builder.tell(), "")


@builtin("TextBuilder.Length(): Integer", "BigText.Length(): Integer", inline="builder.tell()")
def length(builder: Builder) -> int:
    """The number of characters."""
    return builder.tell()


@builtin("TextBuilder.Length(NewLength: Integer): Integer")
def set_length(builder: Builder, new: int) -> int:
    """Cuts to a length, or fills up to it with character 0."""
    old = builder.tell()
    if not 0 <= new <= max(old, LONGEST_PADDING):
        raise DataError(_outside(builder, 1, new))
    builder.splice(min(old, new) + 1, max(old - new, 0), "\0" * (new - old))
    return old


@builtin("TextBuilder.Capacity(NewCapacity?: Integer): Integer")
def capacity(builder: Builder, new: int | None = None) -> int:
    """The room set aside, which grows by itself."""
    old = max(builder.capacity, builder.tell())
    if new is not None:
        if new < builder.tell():
            raise DataError(invalid_argument("TextBuilder", "The capacity cannot be less than the length."))
        builder.capacity = new
    return old


@builtin("TextBuilder.EnsureCapacity(NewCapacity: Integer): Boolean")
def ensure_capacity(used: bool, builder: Builder, least: int) -> bool:
    """Raises the capacity to at least this."""
    builder.capacity = max(builder.capacity, least)
    return least >= 0 or refuse(used, invalid_argument("TextBuilder", "The capacity cannot be negative."))


@builtin("TextBuilder.MaxCapacity(): Integer")
def max_capacity(builder: Builder) -> int:
    """The greatest capacity."""
    return HIGHEST


@builtin(
    "BigText.AddText(String: Text, Position?: Integer)",
    "BigText.AddText(String: BigText, Position?: Integer)",
    example=("var B: BigText; begin B.AddText('day'); B.AddText('to', 1); Message('%1', B); end;", "today"),
)
def add_text(builder: Builder, text: str | Builder, position: int = HIGHEST) -> None:
    """Inserts text at a position, or at the end."""
    check_range("AddText", "Position", position, 1)
    builder.splice(min(position, builder.tell() + 1), 0, text if isinstance(text, str) else text.getvalue())


@builtin(
    "BigText.GetSubText(var Variable: Text, Position: Integer, Length?: Integer): Integer",
    "BigText.GetSubText(var Variable: BigText, Position: Integer, Length?: Integer): Integer",
)
def get_sub_text(builder: Builder, target: Ref, position: int, count: int = HIGHEST) -> int:
    """Copies at most Length characters from a position, and gives their number."""
    check_range("GetSubText", "Position", position, 1)
    check_range("GetSubText", "Length", count, 0)
    text = builder.part(position, count)
    if isinstance(target.value, Builder):
        target.value = Builder()
        append(target.value, text)
    else:
        target.value = text
    return len(units(text))


@builtin("BigText.TextPos(String: Text): Integer")
def text_pos(builder: Builder, part: str) -> int:
    """The position of the first String, from 1; 0 when it is absent."""
    return str_pos(builder.getvalue(), part)


@builtin("BigText.Read(InStream: InStream): Boolean")
def read(builder: Builder, stream: InStream) -> bool:
    """Replaces the content with the rest of a stream."""
    return builder.splice(1, builder.tell(), stream.rest_as_text())


@builtin("BigText.Write(OutStream: OutStream): Boolean")
def write(builder: Builder, stream: OutStream) -> bool:
    """Writes the content to a stream."""
    stream.put_text(to_text(builder))
    return True
