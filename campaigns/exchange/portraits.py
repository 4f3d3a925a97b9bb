"""Turning an uploaded picture into a small, square portrait."""

import io
from typing import IO

from rules.engine.refusal import Refusal

from . import pictures
from .pictures import MAX_JPEG_MEGAPIXELS, MAX_MEGABYTES, MAX_MEGAPIXELS, side_of, smaller

__all__ = [
    "MAX_JPEG_MEGAPIXELS",
    "MAX_MEGABYTES",
    "MAX_MEGAPIXELS",
    "SIDE",
    "shrink",
    "side_of",
    "smaller",
    "stored_form",
]

SIDE = 400


def stored_form(content: bytes) -> bytes:
    """Return a portrait from a file. It is kept as it is, so that moving doesn't wear it down."""
    if not pictures.is_small_jpeg(content, SIDE, 2 * SIDE**2):
        raise Refusal(f"In a file, a portrait is a JPEG of at most {SIDE} pixels a side.")
    return shrink(io.BytesIO(content)) if pictures.has_metadata(content) else content


def shrink(upload: IO[bytes]) -> bytes:
    from PIL import Image, ImageOps  # Pillow is slow to import, and rarely needed.

    def square(picture: Image.Image) -> Image.Image:
        # Faces sit above the middle of a picture.
        return ImageOps.fit(picture, (SIDE, SIDE), centering=(0.5, 0.3))

    return pictures.as_jpeg(upload, "portrait", SIDE, square, is_cropped=True)
