"""Guids, and the media fields that hold one."""

from uuid import uuid4

from interpreter.library.registry import builtin
from interpreter.runtime.session import Session
from sqlengine.storage.stamps import Stamps


@builtin("CreateGuid(): Guid", example=("CreateGuid() = CreateGuid()", "No"))
def create_guid() -> bytes:
    """A new random Guid."""
    return uuid4().bytes


@builtin("CreateSequentialGuid(): Guid", example=("IsNullGuid(Guid.CreateSequentialGuid())", "No"))
def create_sequential_guid(session: Session) -> bytes:
    """A new Guid that sorts after those made before it."""
    return session.state(Stamps).next_id()


@builtin("IsNullGuid(Guid: Guid): Boolean", example=("IsNullGuid(CreateGuid())", "No"))
def is_null_guid(guid: bytes) -> bool:
    """Whether the Guid is all zeros, as a new variable's is."""
    return not guid


@builtin("Media.MediaId(): Guid", "MediaSet.MediaId(): Guid")
def media_id(guid: bytes) -> bytes:
    """The id that the field holds. The media itself stays on the Business Central server."""
    return guid


@builtin("Media.HasValue(): Boolean")
def has_media(guid: bytes) -> bool:
    """Whether the field holds an id."""
    return bool(guid)
