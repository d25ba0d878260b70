"""Any pixels as the sRGB that a screen would show."""

import io
from functools import reduce

from PIL import Image, ImageChops, ImageCms, ImageFilter

# In order of preference. The last is for lettering in white, black and gray at once.
_BACKDROPS = ("white", "#303030", "#808080", "#3090f0")
_LEAST_CONTRAST = 96
_MOST_HIDDEN = 0.005
_LEAST_ALPHA = 24
_DEPTHS = (10, 12, 16)


def plain_mode(image: Image.Image) -> Image.Image:
    """In a mode that can be scaled, with its values as they were."""
    if image.mode.startswith(("I", "F")):
        return image if image.mode == "F" else image.convert("I").convert("F")
    if image.has_transparency_data:
        return image.convert("LA" if image.mode in ("1", "L", "LA") else "RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """RGB, or RGBA. Takes what `plain_mode` gives."""
    if image.mode == "F":
        image = _eight_bit(image)
    alpha = image.getchannel("A") if image.mode.endswith("A") else None
    colours = image.convert(image.mode[:-1]) if alpha else image
    try:
        if profile:
            target = ImageCms.createProfile("sRGB")
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            colours = (
                ImageCms.profileToProfile(colours, source, target, outputMode="RGB") or colours
            )
    except (ImageCms.PyCMSError, OSError):
        pass  # browsers ignore a broken profile too
    colours = colours.convert("RGB")
    if alpha:
        colours.putalpha(alpha)
    return colours


def _eight_bit(image: Image.Image) -> Image.Image:
    """Cameras and scanners put 10, 12 or 16 bits into a 16-bit file, and floats go up to 1."""
    low, high = (float(str(each)) for each in image.getextrema())
    white = next((top for top in (1, 255, *(2**bits - 1 for bits in _DEPTHS)) if high <= top), high)
    if low < 0:
        return image.point(lambda value: (value - low) * (255 / (high - low or 1))).convert("L")
    return image.point(lambda value: value * (255 / white) + 0.5).convert("L")


def on_backdrop(image: Image.Image) -> tuple[Image.Image, str | None]:
    """RGB, on the colour that hides least of what borders on transparency; and that colour."""
    if image.mode == "RGB" or image.getchannel("A").histogram()[255] == image.width * image.height:
        return image.convert("RGB"), None
    alpha, colours = image.getchannel("A"), image.convert("RGB")
    visible = alpha.point(lambda value: 255 * (value > _LEAST_ALPHA))
    solid = alpha.point(lambda value: 255 * (value > 255 - _LEAST_ALPHA))
    near_gap = solid.filter(ImageFilter.BoxBlur(2)).point(lambda value: 255 * (value < 255))
    rim = ImageChops.darker(visible, near_gap)

    def hidden(backdrop: str) -> float:
        difference = ImageChops.difference(colours, Image.new("RGB", image.size, backdrop))
        counts = reduce(ImageChops.lighter, difference.split()).histogram(rim)
        return max(_MOST_HIDDEN, sum(counts[:_LEAST_CONTRAST]) / (sum(counts) or 1))

    colour = min(_BACKDROPS, key=hidden)
    result = Image.new("RGB", image.size, colour)
    result.paste(colours, mask=alpha)
    return result, colour
