"""Codeunit "Base64 Convert"."""

import base64
import codecs

from interpreter.library.registry import builtin, data_type
from interpreter.library.streams import MS_DOS, UTF8, WINDOWS, InStream, OutStream, codec_of, encoded
from sqlengine.errors import DataError

_OWNER = 'Codeunit "Base64 Convert"'
data_type(_OWNER)(object)


def _codec(encoding: int, code_page: int) -> str:
    if not code_page or encoding not in (MS_DOS, WINDOWS):
        return codec_of(encoding)
    try:
        return codecs.lookup(f"cp{code_page}").name
    except LookupError:
        raise DataError(f"The code page {code_page} is not known.") from None


def _bytes(source: str | InStream, encoding: int, code_page: int) -> bytes:
    return encoded(source, _codec(encoding, code_page)) if isinstance(source, str) else source.take()


@builtin(
    f"{_OWNER}.ToBase64(String: Text, Encoding?: TextEncoding, Codepage?: Integer): Text",
    f"{_OWNER}.ToBase64(SecretString: SecretText): SecretText",
    f"{_OWNER}.ToBase64(InStream: InStream): Text",
    example=(
        """var Base64: Codeunit "Base64 Convert"; begin Message(Base64.ToBase64('user:key')); end;""",
        "dXNlcjprZXk=",
    ),
)
def to_base64(_: object, source: str | InStream, encoding: int = UTF8, code_page: int = 0) -> str:
    """Encodes a text, in UTF-8 by default, or the rest of a stream."""
    return base64.b64encode(_bytes(source, encoding, code_page)).decode()


@builtin(
    f"{_OWNER}.ToBase64(String: Text, InsertLineBreaks: Boolean, Encoding?: TextEncoding, Codepage?: Integer): Text",
    f"{_OWNER}.ToBase64(InStream: InStream, InsertLineBreaks: Boolean): Text",
)
def to_lines(_: object, source: str | InStream, broken: bool, encoding: int = UTF8, code_page: int = 0) -> str:
    """Encodes in lines of 76 characters, if asked to."""
    lines = base64.encodebytes(_bytes(source, encoding, code_page)).decode().splitlines()
    return ("\r\n" if broken else "").join(lines)


@builtin(f"{_OWNER}.ToBase64(InStream: InStream, InsertLineBreaks: Boolean, OutStream: OutStream)")
def to_stream(_: object, source: InStream, broken: bool, target: OutStream) -> None:
    """Encodes one stream into another."""
    target.put_text(to_lines(_, source, broken))


@builtin(
    f"{_OWNER}.ToBase64Url(String: Text, Encoding?: TextEncoding, Codepage?: Integer): Text",
    f"{_OWNER}.ToBase64Url(SecretString: SecretText): SecretText",
    f"{_OWNER}.ToBase64Url(InStream: InStream): Text",
)
def to_base64_url(_: object, source: str | InStream, encoding: int = UTF8, code_page: int = 0) -> str:
    """Encodes with the characters that are safe in an address, and without padding."""
    return base64.urlsafe_b64encode(_bytes(source, encoding, code_page)).decode().rstrip("=")


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise DataError("The input is not a valid Base-64 string.") from None


@builtin(
    f"{_OWNER}.FromBase64(Base64String: Text, Encoding?: TextEncoding, Codepage?: Integer): Text",
    f"{_OWNER}.FromBase64(Base64SecretString: SecretText): SecretText",
    example=("""var Base64: Codeunit "Base64 Convert"; begin Message(Base64.FromBase64('Y3LDqG1l')); end;""", "crème"),
)
def from_base64(_: object, text: str, encoding: int = UTF8, code_page: int = 0) -> str:
    """Decodes to a text."""
    return _decoded(text).decode(_codec(encoding, code_page), "replace")


@builtin(f"{_OWNER}.FromBase64(Base64String: Text, OutStream: OutStream)")
def from_base64_to_stream(_: object, text: str, target: OutStream) -> None:
    """Decodes into a stream."""
    target.put(_decoded(text))
