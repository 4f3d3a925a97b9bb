"""Turning an uploaded picture into a small JPEG, with none of its metadata."""

import io
import warnings
from typing import IO

from rules.engine.refusal import Refusal

from . import apart, heic_process

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 16
# A JPEG can be decoded already scaled down, and a HEIC photo is decoded apart from the site.
MAX_JPEG_MEGAPIXELS = 50
SIDE = 400
_TOO_LARGE = (
    f"A portrait can have at most {MAX_JPEG_MEGAPIXELS} megapixels as JPEG or HEIC, "
    f"or {MAX_MEGAPIXELS} otherwise."
)
_DAMAGED = "That file is damaged, or isn't a JPEG, PNG, HEIC, WebP, GIF or AVIF picture."


def stored_form(content: bytes) -> bytes:
    """A portrait from a file. It is kept as it is, so that moving it doesn't wear it down."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=["JPEG"]) as source:
            if max(source.size) <= SIDE and len(content) <= 2 * SIDE**2:
                source.load()
                is_bare = all(str(key).startswith("jfif") for key in source.info)
                return content if is_bare else shrink(io.BytesIO(content))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        pass
    raise Refusal(f"In a file, a portrait is a JPEG of at most {SIDE} pixels a side.")


def shrink(upload: IO[bytes]) -> bytes:
    from PIL import ExifTags, Image, ImageOps  # slow to import, and rarely needed

    content = upload.read(MAX_MEGABYTES * 1024**2 + 1)
    if len(content) > MAX_MEGABYTES * 1024**2:
        raise Refusal(f"A portrait can be at most {MAX_MEGABYTES} MB.", "picture")
    if _is_heic(content):
        content = _heic_as_png(content)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            source = Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "GIF", "AVIF"])
        limit = MAX_JPEG_MEGAPIXELS if source.format in ("JPEG", "MPO") else MAX_MEGAPIXELS
        if source.width * source.height > limit * 1_000_000:
            raise Image.DecompressionBombError
        source.draft("RGB", (SIDE, SIDE))
        bare = source.copy()  # with its orientation alone, as cameras write faulty metadata
        bare.info = {key: value for key, value in source.info.items() if key == "transparency"}
        bare.getexif()[ExifTags.Base.Orientation] = source.getexif().get(ExifTags.Base.Orientation)
        upright = ImageOps.exif_transpose(bare)
        if upright.mode.startswith("I"):  # 16-bit grey, which would otherwise clip to white
            upright = upright.point(lambda value: value / 256)
        # Faces sit above the middle of a picture.
        square = ImageOps.fit(upright.convert("RGBA"), (SIDE, SIDE), centering=(0.5, 0.3))
    except Image.DecompressionBombError as error:
        raise Refusal(_TOO_LARGE, "picture") from error
    except Exception as error:  # Each decoder has errors of its own for a damaged file.
        raise Refusal(_DAMAGED, "picture") from error
    flat = Image.new("RGB", square.size, "white")
    flat.paste(square, mask=square)
    flat.save(result := io.BytesIO(), "JPEG", quality=82, optimize=True)
    return result.getvalue()


def _is_heic(content: bytes) -> bool:
    """HEIC and AVIF share a container, whose first box lists the formats that it is in."""
    first_box = content[: int.from_bytes(content[:4])]
    return first_box[4:8] == b"ftyp" and b"avif" not in first_box and b"avis" not in first_box


def _heic_as_png(content: bytes) -> bytes:
    status, png = apart.run(heic_process, content, MAX_JPEG_MEGAPIXELS * 1_000_000, SIDE)
    if status:
        raise Refusal(_TOO_LARGE if status == heic_process.TOO_LARGE else _DAMAGED, "picture")
    return png


def side_of(jpeg: bytes) -> int:
    """Return the longer side of a stored portrait, in pixels."""
    from PIL import Image

    return max(Image.open(io.BytesIO(jpeg)).size)


def smaller(jpeg: bytes) -> bytes:
    """Return a stored portrait at about half its size in bytes."""
    from PIL import Image

    picture, side = Image.open(io.BytesIO(jpeg)), side_of(jpeg) * 7 // 10
    picture.thumbnail((side, side))
    picture.save(result := io.BytesIO(), "JPEG", quality=82, optimize=True)
    return result.getvalue()
