"""The smallest files of each format that hold an image's description."""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

import pikepdf
from pikepdf import Array, Dictionary, Name

BODY = "An Asian woman wrote this page."


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        for name, content in members.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            zipped.writestr(zipfile.ZipInfo(name, (2019, 5, 4, 3, 2, 0)), content, method)
    return file.getvalue()


def html(*alts):
    images = "".join(
        f"<p>{BODY}</p>\r\n<img src='a.jpg' alt={quoteattr(alt)}/>\r\n" for alt in alts
    )
    return f"<html><head><title>{BODY}</title></head><body>\r\n{images}</body></html>".encode()


def markdown(*alts):
    return "".join(f"{BODY}\n\n![{alt}](a.jpg)\n\n" for alt in alts).encode()


def svg(*alts):
    groups = "".join(f"<g><desc>{escape(alt)}</desc><text>{BODY}</text></g>" for alt in alts)
    return f'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg">{groups}</svg>'.encode()


def epub(*alts, more=None):
    members = {"mimetype": "application/epub+zip", "META-INF/container.xml": "<container/>"}
    members |= {"OEBPS/café.xhtml": html(*alts), "OEBPS/a.jpg": bytes(range(256))}
    return archive(members | (more or {}))


def docx(*alts, more=None):
    drawings = "".join(
        f'<w:t>{BODY}</w:t><wp:docPr id="1" name="Picture 1" descr={quoteattr(alt)}/>'
        f'<pic:cNvPr id="0" name="a.jpg" descr={quoteattr(alt)}/>'
        for alt in alts
    )
    members = {
        "[Content_Types].xml": "<Types/>",
        "word/document.xml": f'<w:document xmlns:w="w" xmlns:wp="wp" xmlns:pic="pic">{drawings}'
        "</w:document>",
        "word/media/a.jpg": bytes(range(256)),
    }
    return archive(members | (more or {}))


def pptx(*alts):
    """Its one picture slide is the second to be shown, though its member is slide1.xml."""
    pictures = "".join(f'<cNvPr name="Picture 3" descr={quoteattr(a)}/><t>{BODY}</t>' for a in alts)
    links = "".join(f'<Relationship Id="r{n}" Target="slides/slide{n}.xml"/>' for n in (1, 2))
    order = '<sldIdLst><sldId id="9" r:id="r2"/><sldId id="8" r:id="r1"/></sldIdLst>'
    return archive(
        {
            "[Content_Types].xml": "<Types/>",
            "ppt/presentation.xml": f'<presentation xmlns="p" xmlns:r="r">{order}</presentation>',
            "ppt/_rels/presentation.xml.rels": f"<Relationships>{links}</Relationships>",
            "ppt/slides/slide1.xml": f"<sld>{pictures}</sld>",
            "ppt/slides/slide2.xml": "<sld/>",
        }
    )


def odt(*alts):
    frames = "".join(
        f'<p>{BODY}</p><draw:frame draw:name="Image1">'
        f"<svg:desc>{escape(alt)}</svg:desc></draw:frame>"
        for alt in alts
    )
    members = {"mimetype": "application/vnd.oasis.opendocument.text"}
    return archive(members | {"content.xml": f"<c>{frames}</c>", "META-INF/manifest.xml": "<m/>"})


def pdf(*alts, is_signed=False, **saving):
    document, file = pikepdf.new(), io.BytesIO()
    page = document.add_blank_page().obj
    page.Contents = document.make_stream(f"BT ({BODY}) Tj ET".encode())
    kids = [Dictionary(S=Name.Photo, Alt=alt, K=Dictionary(Pg=page, MCID=0)) for alt in alts]
    kids.append(Dictionary(S=Name.Hyperlink, Alt=BODY))
    roles = Dictionary(Photo=Name.Figure, Hyperlink=Name.Link)
    if alts:
        document.Root.StructTreeRoot = Dictionary(K=Array(kids), RoleMap=roles)
    if is_signed:
        signature = Dictionary(FT=Name.Sig, V=Dictionary(ByteRange=[0, 1, 2, 3]))
        document.Root.AcroForm = Dictionary(Fields=[signature])
    document.save(file, **saving)
    return file.getvalue()
