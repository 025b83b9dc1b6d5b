"""The ways in which AL goes on after an error."""

from collections.abc import Callable
from functools import wraps
from typing import NoReturn

from interpreter.runtime.errors import ALError, NotRunnableError
from interpreter.runtime.session import CATCHABLE, Session
from sqlengine.errors import DataError
from sqlengine.values.types import Value

Function = Callable[..., Value]


def attempt(session: Session, function: Function, *arguments: Value) -> bool:
    """A TryFunction whose result is used. A failure undoes nothing."""
    try:
        function(*arguments)
    except CATCHABLE as error:
        session.note_error(error)
        return False
    return True


def isolated(session: Session, function: Function, *arguments: Value) -> bool:
    """A transaction of its own, as for a Codeunit.Run whose result is used."""
    if session.company.has_uncommitted_writes:
        raise DataError(
            "An error occurred and the transaction is stopped. Codeunit.Run is allowed in write transactions only if "
            "its result is not used. Call Commit before it."
        )
    succeeded = attempt(session, function, *arguments)
    (session.company.commit if succeeded else session.company.rollback)()
    return succeeded


def expected_error(session: Session, error: Exception) -> None:
    session.note_error(error)
    session.company.rollback()


def missing_error() -> NoReturn:
    raise DataError("An error was expected inside an ASSERTERROR statement.")


def not_runnable(message: str) -> NoReturn:
    raise NotRunnableError(message)


def collecting(session: Session, function: Function) -> Function:
    """`[ErrorBehavior(ErrorBehavior::Collect)]`: what is still collected is raised when the outermost one ends."""

    @wraps(function)
    def collect(*arguments: Value) -> Value:
        if session.collected_errors is not None:
            return function(*arguments)
        errors = session.collected_errors = list[ALError]()
        try:
            result = function(*arguments)
        finally:
            session.collected_errors = None
        if len(errors) > 1:
            first = f"The first of the {len(errors)} is: {errors[0]}"
            raise ALError(f"Multiple errors occurred during the operation. {first}", errors[0].info)
        if errors:
            raise errors.pop()
        return result

    return collect


def with_commit_behavior(session: Session, behavior: str, function: Function) -> Function:
    """`[CommitBehavior(…)]`, which an inner procedure cannot relax."""

    @wraps(function)
    def restricted(*arguments: Value) -> Value:
        outer = session.commit_behavior
        session.commit_behavior = outer if outer == "error" else behavior
        try:
            return function(*arguments)
        finally:
            session.commit_behavior = outer

    return restricted
