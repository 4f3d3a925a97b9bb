"""Turning an uploaded picture into a JPEG, with none of its metadata."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from rules.engine.refusal import Refusal

from . import apart, heic_process

if TYPE_CHECKING:  # Pillow is slow to import, and rarely needed.
    from PIL.Image import Image as Pixels

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 16
# A JPEG can be decoded already scaled down, and a HEIC photo is decoded apart from the site.
MAX_JPEG_MEGAPIXELS = 50
SIDE = 1_600
MAX_STORED_BYTES = 3_000_000  # Pure noise takes less, and this fits a line of a campaign file.
_QUALITY = 82
_DAMAGED = "That file is damaged, or isn't a JPEG, PNG, HEIC, WebP, GIF or AVIF picture."


@dataclass(frozen=True)
class Fitted:
    jpeg: bytes
    width: int
    height: int


def fit(upload: IO[bytes]) -> Fitted:
    """Return the whole picture, made smaller if either side is over `SIDE`."""

    def within_side(picture: "Pixels") -> "Pixels":
        picture.thumbnail((SIDE, SIDE))
        return picture

    jpeg = as_jpeg(upload, "picture", SIDE, within_side, is_cropped=False)
    return Fitted(jpeg, *size_of(jpeg))


def stored_form(content: bytes) -> bytes:
    """Return a picture from a file. It is kept as it is, so that moving it doesn't wear it down."""
    if not is_small_jpeg(content, SIDE, MAX_STORED_BYTES):
        raise Refusal(
            f"In a file, a picture is a JPEG of at most {SIDE:,} pixels a side "
            f"and {MAX_STORED_BYTES // 1_000_000} MB."
        )
    return fit(io.BytesIO(content)).jpeg if has_metadata(content) else content


def as_jpeg(
    upload: IO[bytes],
    noun: str,
    side: int,
    resize: Callable[["Pixels"], "Pixels"],
    *,
    is_cropped: bool,
) -> bytes:
    """Return an upload upright, on white and resized. A refusal calls it by `noun`.

    `side` is what will be needed of its shorter side if it is cropped, or else of its longer.
    """
    from PIL import ExifTags, Image, ImageOps

    content = upload.read(MAX_MEGABYTES * 1024**2 + 1)
    if len(content) > MAX_MEGABYTES * 1024**2:
        raise Refusal(f"A {noun} can be at most {MAX_MEGABYTES} MB.", "picture")
    if _is_heic(content):
        content = _heic_as_png(content, noun, side)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            source = Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "GIF", "AVIF"])
        limit = MAX_JPEG_MEGAPIXELS if source.format in ("JPEG", "MPO") else MAX_MEGAPIXELS
        if source.width * source.height > limit * 1_000_000:
            raise Image.DecompressionBombError
        scale = side / (min(source.size) if is_cropped else max(source.size))
        source.draft("RGB", (max(int(source.width * scale), 1), max(int(source.height * scale), 1)))
        bare = source.copy()  # Only its orientation is kept, since cameras write faulty metadata.
        bare.info = {key: value for key, value in source.info.items() if key == "transparency"}
        bare.getexif()[ExifTags.Base.Orientation] = source.getexif().get(ExifTags.Base.Orientation)
        upright = ImageOps.exif_transpose(bare)
        if upright.mode.startswith("I"):  # Its 16-bit grey would otherwise clip to white.
            upright = upright.point(lambda value: value / 256)
        resized = resize(upright.convert("RGBA"))
    except Image.DecompressionBombError as error:
        raise _too_large(noun) from error
    except Exception as error:  # Each decoder has errors of its own for a damaged file.
        raise Refusal(_DAMAGED, "picture") from error
    flat = Image.new("RGB", resized.size, "white")
    flat.paste(resized, mask=resized)
    return _encoded(flat)


def is_small_jpeg(content: bytes, side: int, most_bytes: int) -> bool:
    """Return whether this is an undamaged JPEG within these limits."""
    from PIL import Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=["JPEG"]) as source,
        ):
            if max(source.size) > side or len(content) > most_bytes:
                return False
            source.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False
    return True


def has_metadata(jpeg: bytes) -> bool:
    return not all(str(key).startswith("jfif") for key in _opened(jpeg).info)


def size_of(jpeg: bytes) -> tuple[int, int]:
    """Return the width and height of a stored picture, in pixels."""
    return _opened(jpeg).size


def side_of(jpeg: bytes) -> int:
    """Return the longer side of a stored picture, in pixels."""
    return max(size_of(jpeg))


def smaller(jpeg: bytes) -> bytes:
    """Return a stored picture at about half its size in bytes."""
    picture, side = _opened(jpeg), side_of(jpeg) * 7 // 10
    picture.thumbnail((side, side))
    return _encoded(picture)


def _opened(jpeg: bytes) -> "Pixels":
    from PIL import Image

    return Image.open(io.BytesIO(jpeg))


def _encoded(picture: "Pixels") -> bytes:
    picture.save(result := io.BytesIO(), "JPEG", quality=_QUALITY, optimize=True)
    return result.getvalue()


def _too_large(noun: str) -> Refusal:
    return Refusal(
        f"A {noun} can have at most {MAX_JPEG_MEGAPIXELS} megapixels as JPEG or HEIC, "
        f"or {MAX_MEGAPIXELS} otherwise.",
        "picture",
    )


def _is_heic(content: bytes) -> bool:
    """Return whether a picture is in HEIC.

    HEIC and AVIF share a container, whose first box lists the formats that it is in.
    """
    first_box = content[: int.from_bytes(content[:4])]
    return first_box[4:8] == b"ftyp" and b"avif" not in first_box and b"avis" not in first_box


def _heic_as_png(content: bytes, noun: str, side: int) -> bytes:
    status, png = apart.run(heic_process, content, MAX_JPEG_MEGAPIXELS * 1_000_000, side)
    if status == heic_process.TOO_LARGE:
        raise _too_large(noun)
    if status:
        raise Refusal(_DAMAGED, "picture")
    return png
