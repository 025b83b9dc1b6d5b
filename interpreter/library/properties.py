"""Short ways to declare the built-ins that need no function of their own."""

from collections.abc import Callable
from operator import attrgetter

from interpreter.library.registry import builtin
from sqlengine.values.types import Value


def readable(signature: str, attribute: str, description: str) -> None:
    def read(receiver: object) -> Value:
        return attrgetter(attribute)(receiver)

    read.__doc__ = description
    builtin(signature)(read)


def settable(method: str, type: str, attribute: str, description: str) -> None:
    def access(receiver: object, value: Value = None) -> Value:
        if value is not None:
            setattr(receiver, attribute, value)
        return getattr(receiver, attribute)

    access.__doc__ = description
    builtin(f"{method}(Value?: {type}): {type}")(access)


def constant(signature: str, value: Value, description: str) -> None:
    """For what varies between Business Central's sessions but not between ToolBox's, whatever the arguments."""

    def answer(*_: Value) -> Value:
        return value

    answer.__doc__ = description
    builtin(signature)(answer)


def stateless(signature: str, function: Callable[..., Value], description: str) -> None:
    """For a method that has no use for its receiver."""

    def call(_: object, *arguments: Value) -> Value:
        return function(*arguments)

    call.__doc__ = description
    builtin(signature)(call)
