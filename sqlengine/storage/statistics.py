"""What is known of a table without reading it. Every figure only rises, so a rollback leaves them true."""

import json
from collections import defaultdict
from dataclasses import astuple

from sqlengine.values.decimals import Bounds


class Statistics:
    def __init__(self) -> None:
        self.inserts = 0  # the table never held more rows than this
        self.last_number = 0  # of its AutoIncrement field
        self.bounds: defaultdict[int, Bounds] = defaultdict(Bounds)  # by field id

    def merge(self, text: str) -> None:
        inserts, last_number, bounds = json.loads(text)
        self.inserts = max(self.inserts, inserts)
        self.last_number = max(self.last_number, last_number)
        for field_id, figures in bounds:
            self.bounds[field_id] = self.bounds[field_id].union(Bounds(*figures))

    def dump(self) -> str:
        return json.dumps([self.inserts, self.last_number, [(id, astuple(b)) for id, b in self.bounds.items()]])
