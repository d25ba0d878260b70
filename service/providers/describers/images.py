"""Turn an image as people have it into one that every provider takes."""

import io
import math
import threading
import warnings
import zlib
from contextlib import nullcontext, suppress

import pi_heif
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from service.exchange.errors import RequestError
from service.providers.describers import svg
from service.providers.describers.base import Picture
from service.providers.describers.colours import in_srgb, on_backdrop, plain_mode

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF", "JPEG2000")

# Providers scale anything larger down to about this themselves.
_LONGEST_SIDE = 1568
_MOST_BYTES = 3_500_000
_MOST_PIXELS = 64_000_000
# A JPEG can be decoded at a fraction of its size, so a phone's 108 megapixels are affordable.
_MOST_JPEG_PIXELS = 120_000_000
_LARGE_PIXELS = 16_000_000
_BAND_PIXELS = 2_000_000

# A strip is cut into parts if it is this much longer than wide, and would shrink this much.
_STRIP_RATIO, _STRIP_SCALE = 2.5, 0.6
_THINNEST_STRIP, _WIDEST_PART, _MOST_PARTS, _OVERLAP = 64, 1100, 12, 64
_MOST_PART_BYTES = 1_000_000

_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")
_MOST_FRAMES, _MOST_FRAME_PIXELS = 300, 150_000_000
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError)
_OTHER_FILES = ((b"%pdf", "a PDF"), (b"<html", "an HTML page"), (b"pk\x03\x04", "an archive"))

# Most formats can only be decoded whole, at four bytes a pixel or more.
_one_large_image = threading.Lock()


def prepare(data: bytes) -> Picture:
    """Raises RequestError, naming the cause, for anything that is not a usable image."""
    try:
        if svg.is_svg(data):
            with _one_large_image:
                data = svg.render(data, _LONGEST_SIDE)
        with warnings.catch_warnings(action="ignore"):  # we apply our own, lower limit
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        is_photo = image.format in ("JPEG", "MPO", "HEIF")
        pixels, is_strip, is_frame = _decoded(image)
    except Image.DecompressionBombError:
        limits = f"{_MOST_PIXELS // 10**6} megapixels, or {_MOST_JPEG_PIXELS // 10**6} for JPEG"
        message = f"the image has too many pixels; the limit is {limits}"
        raise RequestError(413, "too_large", message) from None
    except UnidentifiedImageError:
        raise RequestError(415, "bad_image", _what_it_is(data)) from None
    except svg.SvgError as error:
        raise RequestError(400, "bad_image", str(error)) from None
    except _DAMAGE:
        raise RequestError(400, "bad_image", "the image is damaged or cut off") from None
    pixels, backdrop = on_backdrop(pixels)
    cuts = _cut(pixels) if is_strip else ()
    parts = tuple(_picture(part, is_photo, _MOST_PART_BYTES) for part in cuts)
    pixels.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    notes = {
        "It is one frame of an animation.": is_frame,
        "Its background is transparent; the plain colour behind it is not part of it.": backdrop,
        "It is long, so enlarged parts of it follow in order. Describe it as one image.": parts,
    }
    whole = _picture(pixels, is_photo, _MOST_BYTES)
    return Picture(pixels, whole.data, whole.format, parts, " ".join(filter(notes.get, notes)))


def _decoded(image: Image.Image) -> tuple[Image.Image, bool, bool]:
    """Upright sRGB at the size that is sent; whether it is a strip; and if it is animated."""
    _check_size(image)
    (width, height), (short, long) = image.size, sorted(image.size)
    scale = min(1, _LONGEST_SIDE / long)
    is_strip = long > _STRIP_RATIO * short and scale < _STRIP_SCALE and short >= _THINNEST_STRIP
    if is_strip:
        longest = _MOST_PARTS * (_LONGEST_SIDE - _OVERLAP) + _OVERLAP
        scale = min(1, _WIDEST_PART / short, longest / long)
    image.draft(None, (max(1, int(width * scale)), max(1, int(height * scale))))
    is_large = image.width * image.height > _LARGE_PIXELS
    if image.format == "JPEG2000" and scale < 0.5:
        image.reduce = 1  # type: ignore[assignment, method-assign]
    is_animated = image.format in _ANIMATED and getattr(image, "is_animated", False)
    with _one_large_image if is_large else nullcontext():
        try:
            profile = image.info.get("icc_profile")
            frame = _fullest_frame(image) if is_animated else image
            frame.load()
            pixels = _scaled(frame, round(long * scale))
            pixels.info.clear()
            pixels = in_srgb(pixels, profile)
            pixels.info.clear()
            orientation = ExifTags.Base.Orientation
            pixels.getexif()[orientation] = image.getexif().get(orientation, 1)
        finally:
            image.close()
    return ImageOps.exif_transpose(pixels), is_strip, is_animated


def _check_size(image: Image.Image) -> None:
    is_jpeg = image.format in ("JPEG", "MPO")
    if image.width * image.height > (_MOST_JPEG_PIXELS if is_jpeg else _MOST_PIXELS):
        raise Image.DecompressionBombError


def _scaled(image: Image.Image, longest_side: int) -> Image.Image:
    """Band by band, since each conversion of the whole would be a second copy of it."""
    scale = longest_side / max(image.size)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    step = max(1, int(_BAND_PIXELS * scale / image.width))
    rows, margin = image.height / size[1], math.ceil(3 / scale)
    result = Image.new(plain_mode(image.crop((0, 0, 1, 1))).mode, size)
    for top in range(0, size[1], step):
        bottom = min(size[1], top + step)
        low, high = top * rows, min(image.height, bottom * rows)
        first, last = max(0, int(low) - margin), min(image.height, int(high) + margin)
        band = plain_mode(image.crop((0, first, image.width, last)))
        box = (0, low - first, image.width, high - first)
        result.paste(band.resize((size[0], bottom - top), box=box, reducing_gap=2), (0, top))
    return result


def _fullest_frame(image: Image.Image) -> Image.Image:
    """An animation often opens on a blank. The frame that compresses worst shows most."""
    best, most, spent = 0, -1, 0
    with suppress(*_DAMAGE):  # a browser plays it as far as it goes
        for index, frame in enumerate(ImageSequence.Iterator(image)):
            _check_size(frame)
            spent += frame.width * frame.height
            if index == _MOST_FRAMES or (index and spent > _MOST_FRAME_PIXELS):
                break
            sample = frame.resize((256, 256), Image.Resampling.NEAREST).convert("RGBA")
            if (detail := len(zlib.compress(sample.tobytes(), 1))) > most:
                best, most = index, detail
    image.seek(0)
    image.seek(best)
    return image


def _cut(strip: Image.Image) -> list[Image.Image]:
    """Parts of equal length, which overlap so that no line of text is only ever cut in two."""
    long = max(strip.size)
    count = max(1, math.ceil((long - _OVERLAP) / (_LONGEST_SIDE - _OVERLAP)))
    step = (long - _OVERLAP) / count
    spans = [(round(at * step), round((at + 1) * step) + _OVERLAP) for at in range(count)]
    if strip.height == long:
        return [strip.crop((0, start, strip.width, end)) for start, end in spans]
    return [strip.crop((start, 0, end, strip.height)) for start, end in spans]


def _picture(pixels: Image.Image, is_photo: bool, most_bytes: int) -> Picture:
    pixels.info.clear()
    # PNG keeps the small print of screenshots and diagrams sharp.
    if not is_photo and len(encoded := _encoded(pixels, "png")) <= most_bytes:
        return Picture(pixels, encoded, "png")
    return Picture(pixels, _encoded(pixels, "jpeg"), "jpeg")


def _encoded(pixels: Image.Image, format: str) -> bytes:
    file = io.BytesIO()
    pixels.save(file, format, quality=88, compress_level=3)
    return file.getvalue()


def _what_it_is(data: bytes) -> str:
    if not data:
        return "the image is empty"
    head = data[:512].lower()
    kind = next((name for mark, name in _OTHER_FILES if mark in head), None)
    found = f"the file is {kind}" if kind else "the file is not an image, or is damaged"
    return f"{found}; send JPEG, PNG, WebP, GIF, AVIF, HEIC, SVG, BMP, TIFF or JPEG 2000"
