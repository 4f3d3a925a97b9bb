"""Turning an uploaded picture into a small JPEG, with none of its metadata."""

import io
import warnings
from typing import IO

from rules.engine.refusal import Refusal

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 16
MAX_JPEG_MEGAPIXELS = 50  # a JPEG can be decoded already scaled down
SIDE = 400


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
    too_large = Refusal(
        f"A portrait can have at most {MAX_JPEG_MEGAPIXELS} megapixels as a JPEG, "
        f"or {MAX_MEGAPIXELS} otherwise.",
        "picture",
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            source = Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "GIF", "AVIF"])
        limit = MAX_JPEG_MEGAPIXELS if source.format in ("JPEG", "MPO") else MAX_MEGAPIXELS
        if source.width * source.height > limit * 1_000_000:
            raise too_large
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
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        message = "That file is damaged, or isn't a JPEG, PNG, WebP, GIF or AVIF picture."
        raise Refusal(message, "picture") from error
    flat = Image.new("RGB", square.size, "white")
    flat.paste(square, mask=square)
    flat.save(result := io.BytesIO(), "JPEG", quality=82, optimize=True)
    return result.getvalue()
