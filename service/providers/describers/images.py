"""Turn an image as people have it into one that every provider takes."""

import io
import warnings

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from service.exchange.errors import RequestError
from service.providers.describers.base import Picture

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")

# Providers scale anything larger down to about this themselves.
_LONGEST_SIDE = 1568
_MOST_BYTES = 3_500_000
_MOST_PIXELS = 64_000_000
# A JPEG can be decoded at a fraction of its size, so a phone's 108 megapixels are affordable.
_MOST_JPEG_PIXELS = 120_000_000
_OTHER_FILES = (
    (b"%PDF", "a PDF"),
    (b"ftyphei", "HEIC"),
    (b"ftypmif1", "HEIC"),
    (b"<svg", "SVG"),
    (b"<html", "an HTML page"),
)


def prepare(data: bytes) -> Picture:
    """Raises RequestError, naming the cause, for anything that is not a usable image."""
    try:
        with warnings.catch_warnings(action="ignore"):  # we apply our own, lower limit
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        is_jpeg = image.format in ("JPEG", "MPO")
        if image.width * image.height > (_MOST_JPEG_PIXELS if is_jpeg else _MOST_PIXELS):
            raise Image.DecompressionBombError
        scale = min(1, _LONGEST_SIDE / max(image.size))
        image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
        pixels = _as_rgb(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        limits = f"{_MOST_PIXELS // 10**6} megapixels, or {_MOST_JPEG_PIXELS // 10**6} for JPEG"
        message = f"the image has too many pixels; the limit is {limits}"
        raise RequestError(413, "too_large", message) from None
    except UnidentifiedImageError:
        raise RequestError(415, "bad_image", _what_it_is(data)) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise RequestError(400, "bad_image", "the image is damaged or cut off") from None
    pixels.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    pixels.info.clear()
    # PNG keeps the small print of screenshots and diagrams sharp.
    if not is_jpeg and len(encoded := _encoded(pixels, "png")) <= _MOST_BYTES:
        return Picture(pixels, encoded, "png")
    return Picture(pixels, _encoded(pixels, "jpeg"), "jpeg")


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit gray would clip to white
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    alpha = image.getchannel("A")
    # A white logo on a white backdrop would be described as a blank.
    is_light = alpha.getbbox() and ImageStat.Stat(image.convert("L"), alpha).mean[0] > 215
    backdrop = Image.new("RGB", image.size, "#404040" if is_light else "white")
    backdrop.paste(image, mask=alpha)
    return backdrop


def _encoded(pixels: Image.Image, format: str) -> bytes:
    file = io.BytesIO()
    pixels.save(file, format, quality=88, compress_level=3)
    return file.getvalue()


def _what_it_is(data: bytes) -> str:
    if not data:
        return "the image is empty"
    head = data[:512].lower()
    kind = next((name for mark, name in _OTHER_FILES if mark.lower() in head), None)
    found = f"the file is {kind}" if kind else "the file is not an image"
    return f"{found}; send JPEG, PNG, WebP, GIF, AVIF, BMP or TIFF"
