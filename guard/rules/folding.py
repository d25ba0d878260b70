"""One spelling for all the ways in which a word can be typed."""

import re
import unicodedata

HYPHENS = "-\u2010\u2011"
APOSTROPHES = "'\u2019\u02bc"
_VOWEL_SIGNS = "".join(
    sign for sign in map(chr, range(0x591, 0x1800)) if unicodedata.category(sign)[0] == "M"
)
# Accents, the vowel signs of Arabic and Indic scripts, and invisible characters. None ends a word.
MARKS = f"\u0300-\u036f{_VOWEL_SIGNS}\u3099\u309a\u00ad\u200b-\u200d\u2060"

_IGNORED = re.compile("[\u0610-\u061a\u064b-\u065f\u0670\u0640\u00ad\u200b-\u200d\u2060]")
_VARIANTS = str.maketrans(
    dict.fromkeys(HYPHENS, "-")
    | dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys("\u0622\u0623\u0625", "\u0627")  # alef with a hamza or madda
    | {"\u0649": "\u064a"}  # final yeh without its dots
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORDS = re.compile(rf"[^\W_]++(?:[{_VOWEL_SIGNS}]++[^\W_]*+)*+")
_ASCII_WORDS = bytes(code if chr(code).isalnum() else 32 for code in range(256)).lower()


def fold(text: str) -> str:
    """Lower-case `text`, and settle its accents, apostrophes and hyphens."""
    if text.isascii():
        return text.lower()
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold()).translate(_VARIANTS)


def key_of(term: str) -> str:
    """The form under which a term is looked up: folded, with spaces between its parts."""
    return " ".join(fold(term).replace("-", " ").replace("_", " ").split())


def without_accents(key: str) -> str:
    return key if key.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", key))


def ascii_words(text: str) -> list[str]:
    """The folded words of ASCII text, several times faster than a pattern finds them."""
    return text.encode().translate(_ASCII_WORDS).decode().split()


def words_of(folded: str) -> list[str]:
    """The runs of letters and digits in folded text."""
    return ascii_words(folded) if folded.isascii() else _WORDS.findall(folded)


def field_key(name: str) -> str:
    """The same for `ocrText`, `OCR_TEXT` and `ocr-text`."""
    return "".join(words_of(fold(name)))
