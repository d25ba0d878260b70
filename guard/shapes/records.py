"""Values under keys, which mean the same in JSON, XML, YAML and CSV."""

import re
from dataclasses import dataclass, replace

from guard.find.context import Context
from guard.find.fields import NAMES_LABEL
from guard.find.tags import company
from guard.repair.mends import UNSPECIFIED
from guard.rules import classes as c
from guard.rules.folding import field_key
from guard.shapes.escapes import Decoded
from guard.shapes.scan import LOOKAHEAD, Scan
from guard.text.markup import FILE_NAME
from guard.text.source import Reading

ADDRESS = re.compile(rf"{FILE_NAME}|(?:[a-z][a-z0-9+.-]{{1,20}}://|data:|\.{{0,2}}/)\S+")
_ADDRESS_KEY = re.compile(
    r"(?:^|[\W_]|(?<=[a-z])(?=[A-Z]))(?i:u?u?id|sku|slug|ur[il]|src|href|link|path|file(?:name)?)s?$"
)
_NAMING_KEYS = ("/name", "/key", "/field", "/attribute", "/property")
_LIST_END = re.compile(r"]")
_DEEPEST_POINTER = 32
_LONGEST_KEY = 200


@dataclass(frozen=True, slots=True)
class Place:
    """What the keys above a value say about it."""

    pointer: str = ""
    depth: int = 0
    is_transcription: bool = False
    is_description: bool = False
    is_address: bool = False
    classes: int = 0


class Record:
    """Reads values in one context, so that "her" in one finds the woman in another."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._context = Context()
        self._named = ""
        is_listed = scan.reads_prose and scan.editor.profile.filters != "everything"
        self.root = Place(is_description=is_listed)

    def under(self, place: Place, key: str | int) -> Place:
        if place.depth >= _DEEPEST_POINTER and isinstance(key, int):
            return place
        step = str(key)[:_LONGEST_KEY].replace("~", "~0").replace("/", "~1")
        pointer = f"{place.pointer}/{step}" if place.depth < _DEEPEST_POINTER else place.pointer
        if isinstance(key, int):
            return replace(place, pointer=pointer, depth=place.depth + 1)
        if key.lower() == "value" and self._named:  # {"name": "ethnicity", "value": "Asian"}
            key = self._named
        editor, name = self._scan.editor, field_key(key) if len(key) <= _LONGEST_KEY else ""
        is_description = name in editor.profile.description_fields
        classes = 0 if is_description else editor.field_classes(key)
        if place.classes & NAMES_LABEL and classes and not classes & c.NOUNS:
            classes = place.classes  # "ethnicity": {"value": "Asian"}
        return Place(
            pointer,
            place.depth + 1,
            place.is_transcription or name in editor.profile.transcription_fields,
            place.is_description or is_description,
            bool(_ADDRESS_KEY.search(key[-20:])),
            classes | place.classes & c.TAGS,
        )

    def read(self, place: Place, value: Decoded, start: int, row: str = "") -> Reading[None]:
        """Filter a value that has been consumed, unless it is a transcription or an address.

        A word under no heading is read as one tag of its `row`.
        """
        scan, context, text = self._scan, self._context, value.text.strip()
        scan.check_held(scan.source.position)
        self._named = text[:60] if place.pointer.lower().endswith(_NAMING_KEYS) else ""
        is_address = ADDRESS.fullmatch(text) or (place.is_address and " " not in text)
        if place.is_transcription or (is_address and not (place.is_description and " " in text)):
            scan.skip(text)
            return
        context.begin_value(place.classes | c.TAGS * bool(row))
        read = scan.editor.language.tokenizer.read
        if context.field_classes & c.TAGS and read(text[:LOOKAHEAD]).union & c.LABEL:
            # That "asian" is said of a person may show only in the other tags.
            later = row or (yield from scan.source.ahead(_LIST_END, LOOKAHEAD))
            context.tags = company(read(later))
        scan.read_value(
            value,
            start,
            place.pointer,
            is_description=place.is_description,
            placeholder=None if place.is_description or not place.depth else UNSPECIFIED,
            context=context,
        )
