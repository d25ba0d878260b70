"""The rules for labels outside sentences: "Race: White", a cell, a JSON value, a lone word."""

from collections.abc import Callable, Iterator

from guard.find.finding import Finding, Mend, Rule, Who, category_of
from guard.find.scene import Scene
from guard.find.tags import tag
from guard.grammar.tree import Kind, Phrase
from guard.result import Category
from guard.rules import classes as c
from guard.text.sentence import Sentence

NAMES_LABEL = c.FIELD | c.SKIN
_VALUE = c.LABEL | c.TONE | c.PLACE | c.CREED | c.POSTFIX
_AROUND_VALUE = (
    c.HEDGE | c.DEGREE | c.QUALIFIER | c.TAIL | c.ORIGIN | c.SHADE | c.SKIN | c.FIELD | c.BE | c.OF
    | c.OR | c.AND | c.TO | c.FROM | c.INDEFINITE | c.COMMA | c.STOP | c.OPEN | c.CLOSE | c.DASH
    | c.LINKER | c.SKINNED
)  # fmt: skip
_IN_VALUE = _VALUE | _AROUND_VALUE
_PARTS_FIELDS = c.COMMA | c.SEMICOLON | c.PIPE | c.DASH
_VALUE_END = c.END | c.SEMICOLON | c.PIPE | c.COLON | c.CLOSE


def _found(start: int, end: int, category: Category, mend: Mend = Mend.CUT) -> Finding:
    return Finding(Phrase(Kind.WORD, start, end), category, Who.YES, None, mend)


def field(scene: Scene) -> Iterator[Finding]:
    s = scene.s
    for name in range(len(s) if scene.classes & NAMES_LABEL else 0):
        if not s.has(name, NAMES_LABEL):
            continue
        start = s.extend_left(name, c.HEDGE | c.MODIFIER | c.OR | c.AND | c.ORIGIN | NAMES_LABEL)
        colon = s.skip(name, c.OR | c.AND | c.ORIGIN | c.SHADE | NAMES_LABEL)
        names = scene.family.union(name, colon)
        if s.has(colon, c.OPEN) and s.has(colon + 2, c.CLOSE):  # Ethnicity (perceived):
            colon += 3
        if s.has(start - 1, c.WORD) or not s.has(colon, c.COLON | c.PIPE | c.DASH):
            continue
        end = _value_end(s, colon + 1)
        category = _value(scene, colon + 1, end, names)
        if category and _says_more(s, colon + 1, end, names):
            yield from _tones(s, colon + 1, end)
        elif category:
            yield _found(*_with_separator(s, start, end), category)


def _value_end(s: Sentence, start: int) -> int:
    """A value runs to the end of its line or cell, or up to the next field."""
    end = s.seek(start, _VALUE_END)
    if s.has(end, c.CLOSE) and s.any(start, end, c.OPEN):
        end = s.seek(end + 1, _VALUE_END)
    if s.has(end, c.COLON):
        return max(s.seek(end - 1, c.COMMA | c.COLON, -1), start)
    return end


def _with_separator(s: Sentence, start: int, end: int) -> tuple[int, int]:
    if s.has(start - 1, c.OPEN) and s.has(end, c.CLOSE):
        return start - 1, end + 1
    if s.has(end, _PARTS_FIELDS):
        return start, end + 1
    return start - s.has(start - 1, _PARTS_FIELDS | c.COLON), end


def _says_more(s: Sentence, start: int, end: int, names: int) -> bool:
    """As "Skin: fair, freckled" does."""
    return names & (c.SKIN | c.PERSONAL) == c.SKIN and s.any(
        start, end, c.TEXTURE | c.FEATURE | c.CONDITION
    )


def _tones(s: Sentence, start: int, end: int) -> Iterator[Finding]:
    """Each run of tones in a value, with the comma or word that ties it to the rest."""
    ties = c.COMMA | c.AND | c.WITH
    at = start
    while (at := s.seek(at, c.TONE)) < end and s.has(at, c.TONE):
        low, at = s.extend_left(at, c.DEGREE | c.HEDGE), s.skip(at, c.TONE | c.TO | c.SHADE)
        if s.has(at, ties):
            yield _found(low, s.skip(at, ties), "skin_tone")
        elif s.has(at, c.DELIMITER):
            yield _found(s.extend_left(low, ties), at, "skin_tone")


def _value(scene: Scene, start: int, end: int, names: int) -> Category | None:
    """What the value of a field states, if its name, with the classes `names`, makes it a label."""
    s = scene.s
    wanted = _VALUE | c.NUMBER if names & c.SKIN else _VALUE & ~(c.TONE | c.TINT)
    first = next((index for index in range(start, end) if s.has(index, wanted)), None)
    if first is None or s.any(start, first, c.NEGATION) or s.any(start, end, c.PERCENT):
        return None
    if not names & c.SKIN:  # "race" has another meaning
        is_label = names & c.PERSONAL or _is_only_label(s, start, min(end, s.seek(start, c.OPEN)))
        return category_of(s.classes(first)) if is_label else None
    if scene.context.subject & c.CREATURE or (s.has(first, c.NUMBER) and not names & c.PERSONAL):
        return None
    is_symptom = s.any(start, end, c.CONDITION | c.PATCH)
    return None if is_symptom and not s.has(first + 1, c.DELIMITER | c.FUNCTION) else "skin_tone"


def _is_only_label(s: Sentence, start: int, end: int) -> bool:
    return all(s.has(index, _IN_VALUE) for index in range(start, end))


def cell(scene: Scene) -> Iterator[Finding]:
    """A table cell in a column that is headed "Ethnicity"."""
    s, columns = scene.s, scene.context.columns
    if not columns or scene.context.has_figures(s):
        return
    bars = (index for index in range(len(s)) if s.has(index, c.PIPE))
    for bar, heading in zip(bars, columns[scene.context.bars_passed :], strict=False):
        end = s.seek(bar + 1, c.PIPE)
        if heading & NAMES_LABEL and (category := _value(scene, bar + 1, end, heading)):
            yield _found(bar + 1, end, category, Mend.BLANK)


def heading_classes(s: Sentence) -> int:
    """Those of a line that only names a field, whose value then stands on the next."""
    names = s.skip(0, c.HEDGE)
    is_heading = s.has(s.skip(names, NAMES_LABEL | c.OR | c.AND | c.COLON), c.EDGE)
    return s.classes(names) if is_heading and s.has(names, NAMES_LABEL) else 0


def value(scene: Scene) -> Iterator[Finding]:
    """The line under such a heading, or the value under such a key."""
    s, context, end = scene.s, scene.context, len(scene.s)
    is_value = context.heading and _is_only_label(s, 0, end)
    if is_value and (category := _value(scene, 0, end, context.heading)):
        yield _found(0, s.extend_left(end, c.STOP), category, Mend.BLANK)
    elif context.field_classes & NAMES_LABEL:
        category = _value(scene, 0, end, context.field_classes)
        if category and _says_more(s, 0, end, context.field_classes):
            yield from _tones(s, 0, end)
        elif category:
            yield _found(0, end, category)


def fragment(scene: Scene) -> Iterator[Finding]:
    """A sentence, bullet or JSON value that is a label and nothing else."""
    s, context, end = scene.s, scene.context, len(scene.s)
    if not _is_only_label(s, 0, end) or scene.classes & c.NAME or context.tags:
        return
    classes = s.classes(s.seek(0, c.LABEL | c.POSTFIX))
    if not classes & c.LABEL or (scene.classes & NAMES_LABEL and not classes & c.IDENTITY):
        return
    is_descent = any(noun.is_trait and noun.classes & c.PERSONAL for noun in scene.nouns)
    if not classes & (c.PERSONAL | c.SKIN_TONE) and not is_descent:
        # "Italian" may be the answer about a dish, and "Asian" the value of "cuisine".
        if not classes & (c.RACE | c.RELIGION) or context.field_classes & c.THING:
            return
        is_about_person = context.field_classes & (c.PERSON | c.ORIGIN) or context.seen & c.PERSON
        if context.field_classes and not is_about_person:
            return
    if not (classes & c.SKIN_TONE and context.subject & c.CREATURE):
        yield _found(0, end, category_of(classes))


_TABLE = "| Person | {} |\n|---|---|\n| Cook | Thai |"

FIELD_RULES: tuple[Rule[Callable[[Scene], Iterator[Finding]]], ...] = (
    Rule("field", field, "Age: 30, Race: White", "Age: 30, Race: 400 m hurdles"),
    Rule("cell", cell, _TABLE.format("Nationality"), _TABLE.format("Cuisine")),
    Rule("value", value, '{"nationality": "Thai"}', '{"nationality": "unknown"}'),
    Rule("tag", tag, "Tags: cook, thai, wok", "Tags: curry, thai, wok"),
    Rule("fragment", fragment, "Hispanic.", "Italian."),
)
