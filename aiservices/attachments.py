"""Turning files into attachments. Reading a large file is slow: in the window, do it in a thread."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, time
from pathlib import Path, PurePath
from typing import Any
from zipfile import ZipFile

from aiservices.errors import AttachmentError
from aiservices.messages import Attachment, clipped, well_formed
from aiservices.providers.provider import Provider

MAX_FILE_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_FILES = 20
MAX_TEXT = 2_000_000  # characters of one file; more fits no model
MAX_IMAGE_SIDE = 2000
MAX_IMAGE_BYTES = 3_500_000
MAX_IMAGE_PIXELS = 80_000_000
MAX_NATIVE_PAGES = 100

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


def read_attachment(path: Path) -> Attachment:
    if not path.is_file():
        raise AttachmentError(f"{path.name} cannot be attached: it is not a file.")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise AttachmentError(f"{path.name} cannot be read: {error.strerror}.") from error
    return make_attachment(path.name, data)


def make_attachment(name: str, data: bytes) -> Attachment:
    """Raises AttachmentError with the reason if no model could use the file."""
    name = well_formed(name)
    try:
        if not data:
            raise ValueError("it is empty")
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
        return _READERS.get(PurePath(name).suffix.lower(), _text)(name, data)
    except Exception as error:  # each parser has its own errors for a damaged file
        raise AttachmentError(f"{name} cannot be attached: {str(error).rstrip('.')}.") from error


def check_usable(attachments: Sequence[Attachment], provider: Provider) -> None:
    """Refuses what this provider's model could make nothing of."""
    if len(attachments) > MAX_FILES:
        raise AttachmentError(f"A message can have at most {MAX_FILES} files.", "Send the rest in another.")
    for attachment in attachments:
        if not attachment.text and not is_native(attachment, provider):
            kind = "images" if attachment.is_image else "this PDF, which has no text to extract"
            cause = f"{attachment.name} cannot be attached: {provider.model} does not take {kind}."
            raise AttachmentError(cause, "Choose another model, or attach it as text.")


def is_native(attachment: Attachment, provider: Provider) -> bool:
    """Whether the provider gets the file itself, and not its text."""
    if attachment.is_image:
        return provider.takes_images
    return provider.preset.takes_pdf and 0 < attachment.pages <= MAX_NATIVE_PAGES


def _image(name: str, data: bytes) -> Attachment:
    """A PNG or JPEG of a size that every provider takes, without the camera's metadata."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        source = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"))
    except UnidentifiedImageError:
        raise ValueError("it is not a readable image") from None
    if source.width * source.height > MAX_IMAGE_PIXELS:
        raise ValueError(f"it has more than {MAX_IMAGE_PIXELS // 1_000_000} megapixels")
    upright = ImageOps.exif_transpose(source).convert("RGBA")
    upright.thumbnail((MAX_IMAGE_SIDE, MAX_IMAGE_SIDE))
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    for kind, quality in [("png", 0), ("jpeg", 88), ("jpeg", 50)][source.format in ("JPEG", "MPO") :]:
        flat.save(encoded := io.BytesIO(), kind, quality=quality)
        if encoded.tell() <= MAX_IMAGE_BYTES:
            break
    return Attachment(name, f"image/{kind}", encoded.getvalue())


def _pdf(name: str, data: bytes) -> Attachment:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise ValueError("it is protected by a password")
    if not reader.pages:
        raise ValueError("it has no pages")
    text = _joined(page.extract_text() + "\n\n" for page in reader.pages)
    return Attachment(name, "application/pdf", data, text, len(reader.pages))


def _workbook(name: str, data: bytes) -> Attachment:
    """Each sheet as CSV, with the values that Excel last calculated."""
    import openpyxl

    def lines() -> Iterable[str]:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the size that a sheet declares is often wrong
            yield f"Sheet: {sheet.title}\n"
            yield from map(_csv_line, sheet.iter_rows(values_only=True))

    if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")
    book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    return Attachment(name, "text/csv", text=_joined(lines()))


def _csv_line(cells: Iterable[object]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(map(_cell_text, cells))
    return line.getvalue()


def _cell_text(value: object) -> object:
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    return f"{value:.15g}" if isinstance(value, float) else value  # the digits that Excel shows


def _text(name: str, data: bytes) -> Attachment:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in str(match):
        raise ValueError("it is not an image, a PDF, an .xlsx workbook or text")
    return Attachment(name, "text/plain", text=clipped(str(match), MAX_TEXT) or " ")


def _joined(pieces: Iterable[str]) -> str:
    """Stops reading at the limit, so a small file that unpacks to a huge text costs no more than a long one."""
    text = io.StringIO()
    for piece in pieces:
        if text.tell() + len(piece) > MAX_TEXT:
            text.write(f"{piece[: MAX_TEXT - text.tell()]}\n[Shortened: the rest of the file is left out.]")
            break
        text.write(piece)
    return well_formed(text.getvalue().strip())


_READERS: dict[str, Callable[[str, bytes], Attachment]] = {
    ".pdf": _pdf,
    **dict.fromkeys(IMAGE_SUFFIXES, _image),
    **dict.fromkeys(WORKBOOK_SUFFIXES, _workbook),
}
