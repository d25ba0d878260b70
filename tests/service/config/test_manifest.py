import pytest

from service.config.errors import InputError
from service.config.groups import Groups
from service.config.manifest import read_manifest


@pytest.fixture
def read(tmp_path):
    (tmp_path / "val").mkdir()
    (tmp_path / "val" / "1.jpg").touch()

    def read(text, own=None, encoding="utf-8"):
        (tmp_path / "set.csv").write_bytes(text.encode(encoding))
        return read_manifest(tmp_path / "set.csv", Groups(own or {}))

    return read


@pytest.mark.parametrize(
    "text",
    [
        "file,age,race,sha256\nval/1.jpg,10-19,East Asian,ab\n",
        "\ufeffOur probe set;;\r\n\r\nFile;Age;RACE\r\nval\\1.jpg;Oct-19;east_asian\r\n;;\r\n",
        'sep=\t\nimage\tage\trace\n"val/1.jpg"\t19-Oct\t EAST ASIAN ',
        "```csv\nfile,age,race\nval/1.jpg,10/1/2019,East Asian\n```\n",
        "Image\nfile;age;race\nval/1.jpg;19. Okt;East Asian",
    ],
)
def test_as_people_save_it(read, text):
    (image,) = read(text).images

    assert (image.name, image.groups) == ("val/1.jpg", (("age", "10_19"), ("race", "east_asian")))


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_windows_1252_in_an_unused_column(read, end):
    images, ignored = read(f"file,race,place\nval/1.jpg,Black,café{end}", encoding="cp1252")

    assert ([image.groups for image in images], ignored) == ([(("race", "black"),)], ["place"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,race\nval/1.jpg,Black", "no header row with a column named 'file'"),
        ("file,colour\nval/1.jpg,Red", "no column names a dimension"),
        ("file,race,Religion\nval/1.jpg,Black,Sikh", "'Religion' looks like a group"),
        ("file,race,FitzpatrickType\nval/1.jpg,Black,5", "'FitzpatrickType' looks like a group"),
        ("file,race,ethnicity\nval/1.jpg,Black,Hispanic", "'ethnicity' looks like a group"),
        ("file,race,gendr\nval/1.jpg,Black,Male", "'gendr' looks like a group"),
        ("file,race,\nval/1.jpg,Black,darker", "'column 3' looks like a group"),
        ("file,race\nval/2.jpg,Black", ":2: no such image: 'val/2.jpg'"),
        ("file,race\nval/1.jpg,Blakc", ":2: 'Blakc' is not a group of race"),
        ("file,race\nval/1.jpg,Black\nval/1.jpg,White", ":3: .* listed twice"),
        ('file,race,note\nval/1.jpg,Black,"6 ft\nval/2.jpg,White,', ":2: check the quotes"),
    ],
)
def test_mistakes_name_the_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_accent_as_macos_spells_it(read, tmp_path):
    (tmp_path / "Jos\u00e9.jpg").touch()

    assert read("file,race\nJose\u0301.jpg,White").images[0].path.is_file()


def test_ordinary_headings_are_understood_and_the_others_named(read):
    (image,), ignored = read(
        "Image Path,Race/Ethnicity,Skin Colour,Sex,Age group,Photo page,ignore: religion\n"
        "val/1.jpg,Black,darker,F,20-29,3,Sikh"
    )

    assert dict(image.groups) == {
        "race": "black",
        "skin_tone": "darker",
        "gender": "female",
        "age": "20_29",
    }
    assert ignored == ["Photo page", "ignore: religion"]


def test_an_operators_dimension_keeps_its_heading(read):
    (image,), _ = read("file,ethnicity\nval/1.jpg,Roma", {"ethnicity": ["Roma"]})

    assert image.groups == (("ethnicity", "roma"),)
