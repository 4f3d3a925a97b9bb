import io
import random

import pytest
from PIL import Image

from campaigns.exchange.portraits import shrink
from rules.engine.refusal import Refusal

from ..helpers import CASES, picture

HEIC = (CASES / "photo.heic").read_bytes()  # black on its left, and to be turned clockwise


def test_a_heic_photo_is_stored_upright_and_without_its_metadata():
    stored = shrink(io.BytesIO(HEIC))
    grey = Image.open(io.BytesIO(stored), formats=["JPEG"]).convert("L")
    assert grey.getpixel((350, 50)) < 30 < 220 < grey.getpixel((50, 350))
    assert b"Secret camera" in HEIC
    assert b"Secret camera" not in stored


@pytest.mark.parametrize("whole", [HEIC, picture(format="AVIF").read()], ids=["HEIC", "AVIF"])
@pytest.mark.sweep
def test_a_damaged_picture_is_stored_or_refused_with_the_cause(whole):
    with pytest.raises(Refusal, match="damaged"):
        shrink(io.BytesIO(whole[:-20]))
    dice, messages = random.Random(1), []
    for _ in range(30):
        content = bytearray(whole)
        content[dice.randrange(len(content))] ^= 0xFF
        try:
            shrink(io.BytesIO(content))
        except Refusal as refusal:
            messages.append(str(refusal))
    assert len(messages) > 5
    assert all("damaged" in message or "megapixels" in message for message in messages)
