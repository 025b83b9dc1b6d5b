"""Server-sent events, as providers really send them."""

import re

_LINE_END = re.compile(rb"\r\n|\r|\n")  # on bytes: text has more line ends, and those are legal inside JSON
_FIELDS = (b":", b"data:", b"event:", b"id:", b"retry:")


class EventParser:
    """Gives the data of each event. Lines that belong to no event, such as a bare JSON error, collect in `stray`."""

    def __init__(self) -> None:
        self.stray = bytearray()
        self.is_stream = False  # whether any line has been part of an event or a comment
        self._line = bytearray()
        self._data: list[bytes] = []
        self._after_cr = False

    def feed(self, chunk: bytes) -> list[bytes]:
        *complete, rest = _LINE_END.split(chunk.removeprefix(b"\n") if self._after_cr else chunk)
        self._after_cr = chunk.endswith(b"\r")
        events = []
        for end in complete:
            line, self._line = bytes(self._line + end), bytearray()
            if not line:
                events.append(b"\n".join(self._data))
                self._data.clear()
            elif line.startswith(_FIELDS):
                self.is_stream = True
                if line.startswith(b"data:"):
                    self._data.append(line[5:].removeprefix(b" "))
            else:
                self.stray += line + b"\n"
        self._line += rest
        return [event for event in events if event.strip()]

    def close(self) -> list[bytes]:
        """The last event may lack its blank line."""
        return self.feed(b"\r\r")
