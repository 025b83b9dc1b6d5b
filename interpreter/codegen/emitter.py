"""What the code of one routine refers to: its constants, its callees and its temporaries."""

import ast
import operator
from collections.abc import Iterable, Mapping

from interpreter.checker.symbols import Routine
from interpreter.codegen.nodes import load
from interpreter.codegen.templates import template

# Generated code also sees the globals `session` and `linker`.
THIS = "this"  # the first parameter: an Instance, or in a table the Record
OWN = "own"  # the Instance that has the global variables


class Emitter:
    def __init__(self) -> None:
        self.constants: dict[str, object] = {}
        self.callees: dict[Routine, str] = {}
        self._names = {id(operator.setitem): "setitem"}  # which `for_effect` knows by that name
        self._temporaries = 0

    def constant(self, value: object) -> ast.expr:
        if isinstance(value, ast.expr):
            return value
        if value is None or type(value) in (bool, int, str, bytes):
            return ast.Constant(value)  # type: ignore[arg-type]
        name = self._names.setdefault(id(value), f"k{len(self._names)}")
        self.constants[name] = value
        return load(name)

    def callee(self, routine: Routine) -> ast.expr:
        return load(self.callees.setdefault(routine, f"p{len(self.callees)}"))

    def call(self, function: object, *arguments: object) -> ast.expr:
        return ast.Call(self.constant(function), [self.constant(each) for each in arguments], [])

    def fill(self, text: str, /, **holes: object) -> ast.expr:
        """A template, with a node or a constant for each hole."""
        return template(text).fill({name: self.constant(value) for name, value in holes.items()}, self.temporary)

    def inline(self, text: str, arguments: Iterable[tuple[str, object]], module: Mapping[str, object]) -> ast.expr:
        """A built-in's template, whose other names are those of its module."""
        holes = dict(arguments)
        free = {name: module[name] for name in template(text).names if name in module and name not in holes}
        return self.fill(text, **holes, **free)

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def release_temporaries(self) -> None:
        """Between statements. Fewer locals make a call cheaper."""
        self._temporaries = 0
