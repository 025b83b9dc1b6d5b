"""All the functions."""

from sqlengine.dialect.functions import aggregates, dates, formats, general, numbers, texts, windows  # noqa: F401
from sqlengine.dialect.functions.registry import FUNCTIONS

__all__ = ["FUNCTIONS"]
