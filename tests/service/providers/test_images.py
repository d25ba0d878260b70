import io
import struct
import zlib

import pytest
from PIL import Image

from service.exchange.errors import RequestError
from service.providers.describers.images import prepare
from tests.support.sidecar import image_bytes


def sent(data):
    picture = prepare(data)
    image = Image.open(io.BytesIO(picture.data))
    assert Image.MIME[image.format] == picture.media_type
    return image


def png_claiming(width, height):
    data = image_bytes("PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("format", "mode", "color"),
    [
        ("JPEG", "RGB", "red"),
        ("JPEG", "CMYK", (0, 255, 255, 0)),
        ("PNG", "P", "red"),
        ("WEBP", "RGBA", "red"),
        ("GIF", "RGB", "red"),
        ("TIFF", "RGB", "red"),
    ],
)
def test_formats_and_modes_keep_their_colour(format, mode, color):
    image = sent(image_bytes(format, mode=mode, color=color))

    assert image.getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=8)


def test_sixteen_bit_gray_is_not_clipped():
    assert sent(image_bytes("PNG", mode="I;16", color=32896)).getpixel((0, 0)) == (128, 128, 128)


def test_exif_rotation_is_applied_and_metadata_dropped():
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "PHOTOGRAPHER"
    data = image_bytes(size=(80, 40), exif=exif)

    assert sent(data).size == (40, 80)
    assert b"PHOTOGRAPHER" not in prepare(data).data


@pytest.mark.parametrize("ink", [(0, 0, 0, 255), (255, 255, 255, 255)])
def test_a_logo_on_transparency_stays_visible(ink):
    logo, file = Image.new("RGBA", (40, 40), (*ink[:3], 0)), io.BytesIO()
    logo.paste(ink, (10, 10, 30, 30))
    logo.save(file, "PNG")

    low, high = sent(file.getvalue()).convert("L").getextrema()
    assert high - low > 150


@pytest.mark.parametrize(("size", "scaled"), [((9000, 3000), (1568, 523)), ((9000, 1), (1568, 1))])
def test_large_images_are_scaled_down(size, scaled):
    assert sent(image_bytes(size=size)).size == scaled


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (b"", 415, "empty"),
        (b"%PDF-1.7", 415, "a PDF"),
        (b'<?xml version="1.0"?><svg/>', 415, "SVG"),
        (b"\0\0\0\x18ftypheic", 415, "HEIC"),
        (image_bytes(size=(400, 400))[:-300], 400, "cut off"),
        (png_claiming(10_000, 10_000), 413, "too many pixels"),
        (png_claiming(60_000, 60_000), 413, "too many pixels"),
    ],
    ids=["empty", "pdf", "svg", "heic", "cut off", "bomb", "large bomb"],
)
def test_unusable_files_name_the_cause(data, status, cause):
    with pytest.raises(RequestError, match=cause) as caught:
        prepare(data)
    assert caught.value.status == status
