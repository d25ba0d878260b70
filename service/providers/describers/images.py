"""Turn an image as people have it into one that every provider takes."""

import io
import math
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import pi_heif
from PIL import AvifImagePlugin, ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from guard.checkpoint import checkpoint
from service.capacity.apart import call_apart
from service.exchange.errors import RequestError
from service.providers.describers import svg
from service.providers.describers.base import Picture
from service.providers.describers.colours import in_srgb, on_backdrop, plain_mode

# A thread for each core of a large host would count against the limit on memory.
AvifImagePlugin.DEFAULT_MAX_THREADS = 2
pi_heif.register_heif_opener(
    decode_threads=2, thumbnails=False, depth_images=False, aux_images=False
)

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF", "JPEG2000")

# Providers scale anything larger down to about this themselves.
_LONGEST_SIDE = 1568
_MOST_BYTES = 3_500_000
_MOST_PIXELS = 64_000_000
# A JPEG can be decoded at a fraction of its size, so a phone's 108 megapixels are affordable.
_MOST_JPEG_PIXELS = 120_000_000
_BAND_PIXELS = 2_000_000

# A strip is cut into parts if it is this much longer than wide, and would shrink this much.
_STRIP_RATIO, _STRIP_SCALE = 2.5, 0.6
_THINNEST_STRIP, _WIDEST_PART, _MOST_PARTS, _OVERLAP = 64, 1100, 12, 64
_MOST_PART_BYTES = 1_000_000

_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")
_MOST_FRAMES, _MOST_FRAME_PIXELS = 300, 150_000_000
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError)
_OTHER_FILES = ((b"%pdf", "a PDF"), (b"<html", "an HTML page"), (b"pk\x03\x04", "an archive"))

MOST_MEMORY = 512 * 2**20
_MOST_SECONDS = 60
# Measured, for an image with transparency. Decoders keep canvases of their own beside Pillow's.
_BYTES_A_PIXEL = {"PNG": 4, "BMP": 4, "GIF": 2, "TIFF": 7, "HEIF": 8, "AVIF": 13, "WEBP": 16}
_BYTES_AN_ANIMATED_PIXEL = 17
_BYTES_A_JPEG2000_PIXEL = 24
_SCALING_BYTES = 48 * 2**20
# Python's own, and what threads reserve and never touch.
_PROCESS_BYTES = 128 * 2**20
# Other decoders hold up every thread while they work, or can outgrow what their header says.
_MOST_PIXELS_HERE = {"JPEG": 16e6, "MPO": 16e6, "PNG": 16e6, "BMP": 16e6, "WEBP": 2.5e6}
_MOST_BYTES_HERE = 16 * 2**20
_CODING_STYLE = re.compile(rb"\xff\x52\0[\x0c-\x2d].{5}(.)", re.DOTALL)


class Need(NamedTuple):
    """What decoding an image takes."""

    memory: int
    is_apart: bool
    """It is done in a process of its own."""


def need_of(data: bytes, most_memory: int = MOST_MEMORY) -> Need:
    """From its header. Raises RequestError, naming the cause, for what is no usable image."""
    if svg.is_svg(data):
        return Need(svg.MOST_MEMORY, is_apart=True)
    with _naming_faults(data), _opened(data) as image:
        pixels, kind = image.width * image.height, image.format or ""
        is_animated = _is_animated(image)
        memory = _SCALING_BYTES + 2 * len(data) + int(pixels * _bytes_a_pixel(image, data))
    if memory > most_memory:
        message = (
            f"this {kind} takes {memory >> 20} MiB to decode, and the limit is "
            f"{most_memory >> 20}; scale it down, or raise max_in_flight"
        )
        raise RequestError(413, "too_large", message)
    is_light = pixels <= _MOST_PIXELS_HERE.get(kind, 0) and len(data) <= _MOST_BYTES_HERE
    return Need(memory, is_apart=is_animated or not is_light)


def prepare(data: bytes, most_memory: int = MOST_MEMORY) -> Picture:
    """Raises RequestError, naming the cause, for anything that is not a usable image."""
    if svg.is_svg(data):
        with _naming_faults(data):
            data = svg.render(data, _LONGEST_SIDE)
    if not need_of(data, most_memory).is_apart:
        return _prepared(data)
    try:
        result = call_apart(_prepared_or_fault, data, most_memory + _PROCESS_BYTES, _MOST_SECONDS)
    except (TimeoutError, ChildProcessError):
        limits = f"{_MOST_SECONDS} seconds or {most_memory >> 20} MiB"
        message = f"the image is damaged, or takes more than {limits} to decode"
        raise RequestError(400, "bad_image", message) from None
    if isinstance(result, tuple):
        raise RequestError(*result)
    return result


def _prepared_or_fault(data: bytes) -> Picture | tuple[int, str, str]:
    try:
        return _prepared(data)
    except RequestError as error:
        return error.status, error.reason, error.message


@contextmanager
def _naming_faults(data: bytes) -> Iterator[None]:
    try:
        yield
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


def _opened(data: bytes) -> Image.Image:
    with warnings.catch_warnings(action="ignore"):  # we apply our own, lower limit
        image = Image.open(io.BytesIO(data), formats=FORMATS)
    _check_size(image)
    return image


def _is_animated(image: Image.Image) -> bool:
    return image.format in _ANIMATED and getattr(image, "is_animated", False)


def _bytes_a_pixel(image: Image.Image, data: bytes) -> float:
    if isinstance(image, JpegImageFile):
        # It is decoded at a fraction of its size, but a progressive one keeps every coefficient.
        samples = [across * down for _, across, down, _ in image.layer]
        kept = 2 * sum(samples) / max(*samples, 1) if image.info.get("progressive") else 0
        return kept + min(4, 4 * (2 * _scale_of(image)[0]) ** 2)
    if image.format == "JPEG2000":
        return _BYTES_A_JPEG2000_PIXEL / (1 << 2 * _halvings(image, data))
    if _is_animated(image):
        return _BYTES_AN_ANIMATED_PIXEL
    return _BYTES_A_PIXEL[image.format or ""]


def _halvings(image: Image.Image, data: bytes) -> int:
    """JPEG 2000 usually holds smaller versions of itself. Its coding style says how many."""
    style = _CODING_STYLE.search(data) if image.format == "JPEG2000" else None
    most = min(ord(style[1]), int(-math.log2(_scale_of(image)[0]))) if style else 0

    def fits(times: int) -> bool:
        """Pillow rounds the size to the nearest, and its decoder upwards."""
        return all(not 0 < side % 2**times < 2**times / 2 for side in image.size)

    return next(filter(fits, range(most, -1, -1)))


def _scale_of(image: Image.Image) -> tuple[float, bool]:
    """By how much it is scaled to be sent, and whether it is a strip."""
    short, long = sorted(image.size)
    scale = min(1, _LONGEST_SIDE / long)
    if long > _STRIP_RATIO * short and scale < _STRIP_SCALE and short >= _THINNEST_STRIP:
        longest = _MOST_PARTS * (_LONGEST_SIDE - _OVERLAP) + _OVERLAP
        return min(1, _WIDEST_PART / short, longest / long), True
    return scale, False


def _prepared(data: bytes) -> Picture:
    with _naming_faults(data), closing(_opened(data)) as image:
        is_photo, is_frame = image.format in ("JPEG", "MPO", "HEIF"), _is_animated(image)
        scale, is_strip = _scale_of(image)
        pixels = _decoded(image, scale, _halvings(image, data))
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


def _decoded(image: Image.Image, scale: float, halvings: int) -> Image.Image:
    """Upright sRGB at the size that is sent."""
    width, height = image.size
    image.draft(None, (max(1, int(width * scale)), max(1, int(height * scale))))
    if halvings:
        image.reduce = halvings  # type: ignore[assignment, method-assign]
    profile = image.info.get("icc_profile")
    frame = _fullest_frame(image) if _is_animated(image) else image
    frame.load()
    pixels = _scaled(frame, round(max(width, height) * scale))
    pixels.info.clear()
    pixels = in_srgb(pixels, profile)
    pixels.info.clear()
    orientation = ExifTags.Base.Orientation
    pixels.getexif()[orientation] = image.getexif().get(orientation, 1)
    return ImageOps.exif_transpose(pixels)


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
        checkpoint()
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
