"""A program that reads a HEIC photo from standard input, and prints it as a small, upright PNG.

One wrong byte in a photo can crash the decoder, so `pictures` runs this apart from the site. Its
arguments are the most pixels to take, and the side to leave room for.
"""

import io
import sys
from contextlib import suppress

TOO_LARGE = 12  # an exit status
_LONG_SIDE = 2_000  # What is printed is under twice this, and so within the limit for a PNG.


def main(most_pixels: int, side: int) -> int:
    from pi_heif import open_heif  # type: ignore[import-untyped]

    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    photo = open_heif(io.BytesIO(sys.stdin.buffer.read()))
    if photo.size[0] * photo.size[1] > most_pixels:
        return TOO_LARGE
    picture = photo.to_pillow()
    small = picture.reduce(max(min(picture.size) // (2 * side), max(picture.size) // _LONG_SIDE, 1))
    small.info = {}
    small.save(sys.stdout.buffer, "PNG", compress_level=1)
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
