"""Server-sent events, as providers really send them."""

import re

_LINE_END = re.compile(rb"\r\n|\r|\n")  # on bytes: text has more line ends, and those are legal inside JSON
_IGNORED = (b":", b"event:", b"id:", b"retry:")


class EventParser:
    """Gives the data of each event. Lines that belong to no event, such as a bare JSON error, collect in `stray`."""

    def __init__(self) -> None:
        self.stray = bytearray()
        self._line = bytearray()
        self._data: list[bytes] = []
        self._after_cr = False

    def feed(self, chunk: bytes) -> list[bytes]:
        *complete, rest = _LINE_END.split(chunk.removeprefix(b"\n") if self._after_cr else chunk)
        self._after_cr = chunk.endswith(b"\r")
        events = []
        for end in complete:
            line, self._line = bytes(self._line + end), bytearray()
            if line.startswith(b"data:"):
                self._data.append(line[5:].removeprefix(b" "))
            elif not line:
                events.append(b"\n".join(self._data))
                self._data.clear()
            elif not line.startswith(_IGNORED):
                self.stray += line + b"\n"
        self._line += rest
        return [event for event in events if event.strip()]

    def close(self) -> list[bytes]:
        """The last event may lack its blank line."""
        return self.feed(b"\r\r")
