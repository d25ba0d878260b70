import base64
import io
import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from service.exchange.errors import RequestError
from service.providers.describers import svg
from service.providers.describers.images import prepare
from tests.support.sidecar import image_bytes

HEIC = Path(__file__).with_name("red-and-blue.heic").read_bytes()


def saved(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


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
        ("JPEG2000", "RGB", "red"),
    ],
)
def test_formats_and_modes_keep_their_colour(format, mode, color):
    image = sent(image_bytes(format, mode=mode, color=color))

    assert image.getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=8)


@pytest.mark.parametrize(
    ("format", "mode", "half"),
    [("PNG", "I;16", 32896), ("TIFF", "I;16B", 32896), ("TIFF", "I", 2055), ("TIFF", "F", 0.502)],
)
def test_any_depth_of_gray_is_neither_clipped_nor_black(format, mode, half):
    assert sent(image_bytes(format, mode=mode, color=half)).getpixel((0, 0)) == (128, 128, 128)


def prophoto_profile():
    def xyz(*values):
        return b"XYZ " + struct.pack(">4x3i", *(round(value * 65536) for value in values))

    white, curve = xyz(0.9642, 1, 0.8249), b"curv" + struct.pack(">4xIH2x", 1, 461)
    tags = {b"wtpt": white, b"rXYZ": xyz(0.7977, 0.288, 0), b"gXYZ": xyz(0.1352, 0.7119, 0)}
    tags |= {b"bXYZ": xyz(0.0313, 0.0001, 0.8249), b"rTRC": curve, b"gTRC": curve, b"bTRC": curve}
    table, body, start = b"", b"", 132 + 12 * len(tags)
    for name, content in tags.items():
        table += name + struct.pack(">II", start + len(body), len(content))
        body += content
    head = struct.pack(">I4xI12s12x4s28x", start + len(body), 2 << 24, b"mntrRGB XYZ ", b"acsp")
    return (head + white[8:]).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


@pytest.mark.parametrize(("format", "mode"), [("JPEG", "RGB"), ("PNG", "RGBA")])
def test_a_colour_profile_is_applied_and_a_broken_one_ignored(format, mode):
    def seen(profile):
        data = image_bytes(format, mode=mode, color=(150, 63, 33), icc_profile=profile)
        return sent(data).getpixel((5, 5))

    assert seen(prophoto_profile()) == pytest.approx((220, 30, 30), abs=8)
    assert seen(b"broken") == pytest.approx((150, 63, 33), abs=3)


def test_heic():
    image = sent(HEIC)

    assert image.getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=8)
    assert image.getpixel((60, 5)) == pytest.approx((0, 0, 255), abs=8)


@pytest.mark.parametrize(
    "inks", [["white"], ["black"], ["white", "black"], ["white", "black", "gray"]]
)
def test_lettering_beside_a_large_disc_stays_visible(inks):
    logo = Image.new("RGBA", (600, 400))
    draw = ImageDraw.Draw(logo)
    draw.ellipse((0, 0, 399, 399), "#dc1e1e")
    for row, ink in enumerate(inks):
        draw.text((420, 100 * row), "ACME", ink, font_size=40)

    image = sent(saved(logo))

    for row in range(len(inks)):
        extrema = image.crop((410, 100 * row, 600, 100 * row + 90)).getextrema()
        assert max(high - low for low, high in extrema) > 90


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_an_animation_is_shown_by_its_fullest_frame(format):
    frames = [Image.new("RGB", (90, 90), shade) for shade in ("white", "white", "#eeeeee")]
    ImageDraw.Draw(frames[1]).text((5, 5), "SALE", "black", font_size=30)
    data = saved(frames[0], format, save_all=True, append_images=frames[1:], duration=100)

    assert sent(data).convert("L").getextrema()[0] < 40
    assert "animation" in prepare(data).note


def test_a_long_screenshot_also_goes_in_legible_parts():
    page = Image.new("L", (1280, 12_000), "white")
    page.paste("black", (0, 11_990, 1280, 12_000))

    parts = [Image.open(io.BytesIO(part.data)) for part in prepare(saved(page)).parts]

    assert len(parts) == 7 and all(part.width == 1100 and part.height <= 1568 for part in parts)
    assert [part.convert("L").getextrema()[0] for part in parts] == [255] * 6 + [0]
    assert not prepare(image_bytes(size=(1170, 2532))).parts


def test_scaling_in_bands_leaves_no_seams():
    image = Image.linear_gradient("L").resize((2999, 2501))

    ours = sent(saved(image, compress_level=1)).convert("L").resize((1, 1308), Image.Resampling.BOX)

    whole = image.resize((1, 1308), Image.Resampling.BOX)
    assert list(ours.tobytes()) == pytest.approx(list(whole.tobytes()), abs=1)


@pytest.mark.parametrize(
    "lettering",
    [
        '<text y="20" font-family="No Such Font" fill="white">Hello</text>',
        '<foreignObject width="90" height="30"><p xmlns="h">Hello</p></foreignObject>',
    ],
)
def test_an_svg_is_drawn_with_its_lettering(lettering):
    image = sent(f'\ufeff<svg viewBox="0 0 90 30">{lettering}</svg>'.encode())

    low, high = image.convert("L").getextrema()
    assert image.size == (1568, 523) and high - low > 150


def test_an_svg_shows_no_file_of_this_machine(tmp_path):
    (file := tmp_path / "red.png").write_bytes(image_bytes("PNG", color="red"))

    def showing(address):
        space = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
        return (
            f'<svg {space} viewBox="0 0 900 9"><image x:href="{address}" width="9" height="9"/>'
            f'<filter id="f"><feImage href="{address}"/></filter>'
            '<rect x="20" width="9" height="9" filter="url(#f)"/></svg>'
        ).encode()

    def is_red(address):
        return (255, 0, 0) in (colour for _, colour in sent(showing(address)).getcolors(9999))

    assert is_red(f"data:image/png;base64,{base64.b64encode(file.read_bytes()).decode()}")
    assert not is_red(file)
    assert not is_red(f"data:image/svg+xml;base64,{base64.b64encode(showing(file)).decode()}")


def test_an_svg_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(svg, "_MOST_SECONDS", 0.001)

    with pytest.raises(RequestError, match="seconds to draw"):
        prepare(b'<svg viewBox="0 0 9 9"/>')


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
        (b'<?xml version="1.0"?><svg><g>', 400, "the SVG is damaged"),
        (HEIC[:-40], 415, "damaged"),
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


def test_an_image_that_takes_too_much_memory_is_refused_from_its_header():
    webp, png = (image_bytes(kind, (2000, 2000)) for kind in ("WEBP", "PNG"))

    with pytest.raises(RequestError, match="WEBP takes 109 MiB to decode, and the limit is 80"):
        prepare(webp, 80 * 2**20)
    assert prepare(png, 80 * 2**20).pixels.size == prepare(webp).pixels.size == (1568, 1568)


@pytest.mark.parametrize(("resolutions", "width"), [(1, 3300), (6, 3300), (6, 6401), (6, 6402)])
def test_jpeg_2000_is_decoded_as_small_as_it_allows(resolutions, width):
    data = image_bytes("JPEG2000", (width, 60), num_resolutions=resolutions)

    assert prepare(data).pixels.width == 1568
