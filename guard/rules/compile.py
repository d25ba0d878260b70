"""Turn the files of one language into a Lexicon."""

from collections.abc import Iterator, Sequence

from guard.files import TomlFile, suggestion
from guard.rules import classes as c
from guard.rules.folding import key_of, without_accents
from guard.rules.lexicon import Lexicon
from guard.rules.schema import Grammar, LexiconFile, Mends, Sounds

Paradigm = list[tuple[str, list[tuple[str, int]]]]
"""Pairs of a term's ending and its inflected endings with their classes, longest first."""

# Shorter words often differ by an accent alone: French a and à, Portuguese e and é.
_SHORTEST_UNACCENTED = 5
_KEPT_BY_EXCEPTIONS = c.EXCEPTION | c.CREATURE | c.MODIFIER | c.PLURAL | c.THING | c.OFFER
_NEVER_GUESSED = c.LABEL | c.SKIN | c.SKINNED | c.TONED | c.PLACE | c.POSTFIX | c.FIELD


def compile_lexicon(files: Sequence[tuple[TomlFile, LexiconFile]]) -> Lexicon:
    """Merge a language's files. Later ones add words, and replace whole settings tables."""
    lexicon = _empty_lexicon(files)
    paradigms: dict[str, Paradigm] = {}
    for file, content in files:
        for name, table in content.endings.items():
            paradigms[name] = _paradigm(file, name, table)
        for heading, endings in content.suffixes.items():
            classes = _classes(file, ("suffixes", heading), heading.split())
            if classes & _NEVER_GUESSED:
                raise file.fault(("suffixes", heading), "labels must be listed under [words]")
            for ending in map(key_of, endings):
                lexicon.suffixes[ending] = lexicon.suffixes.get(ending, 0) | classes
        for heading, terms in content.words.items():
            _add_words(lexicon, file, heading, terms, paradigms)
    if all(content.format == 1 for _, content in files):
        _imply_format_2(lexicon)
    _finish(lexicon)
    return lexicon


def _imply_format_2(lexicon: Lexicon) -> None:
    """Format 1 said with its own classes some of what format 2 has names for."""
    for key, classes in lexicon.entries.items():
        if classes & (c.PRONOUN | c.POSSESSIVE):
            marks = classes & (c.PERSONAL | c.SINGULAR | c.PLURAL)
            classes |= c.NEUTER * (marks == c.SINGULAR)
            classes |= c.SPEAKER * (marks == c.PERSONAL and not classes & c.POSSESSIVE)
        if classes & (c.RELATIVE | c.PERSONAL | c.POSSESSIVE) == c.RELATIVE:
            classes |= c.OF_SKIN  # no verb is marked, so "that" may go on about the skin
        if classes & (c.COMPARES | c.ADPOSITION | c.PARTICIPLE) == c.COMPARES:
            classes |= c.VERB
        lexicon.entries[key] = classes | c.MASS * bool(classes & c.FEATURE)
    if article := lexicon.wording.indefinite:
        definite = [
            key
            for key, classes in lexicon.entries.items()
            if classes & (c.DETERMINER | c.INDEFINITE | c.NUMBER | c.EACH) == c.DETERMINER
        ]
        table = dict.fromkeys(definite, article) | {f"{key} plural": key for key in definite}
        lexicon.mends = lexicon.mends.model_copy(update={"indefinite": table})


def _empty_lexicon(files: Sequence[tuple[TomlFile, LexiconFile]]) -> Lexicon:
    grammar, sounds, mends, wording = Grammar(), Sounds(), Mends(), None
    for file, content in files:
        grammar, sounds = content.grammar or grammar, content.sounds or sounds
        mends, wording = content.mends or mends, content.wording or wording
        if content.wording and not {"singular", "plural"} <= content.wording.stand_ins.keys():
            raise file.fault(("wording", "stand_ins"), "needs both singular and plural")
    file, content = files[0]
    if wording is None:
        raise file.fault(("language",), f"{content.language!r} is new, so it needs [wording]")
    return Lexicon(content.language, grammar, wording, sounds, mends)


def _classes(file: TomlFile, keys: Sequence[str], names: Sequence[str]) -> int:
    classes = 0
    for name in names:
        if name not in c.BY_NAME:
            raise file.fault(keys, f"unknown word class {name!r}{suggestion(name, c.BY_NAME)}")
        classes |= c.BY_NAME[name]
    return classes


def _paradigm(file: TomlFile, name: str, table: dict[str, dict[str, str]]) -> Paradigm:
    paradigm = [
        (
            key_of(ending),
            [
                (key_of(form), _classes(file, ("endings", name, ending), names.split()))
                for form, names in forms.items()
            ],
        )
        for ending, forms in table.items()
    ]
    return sorted(paradigm, key=lambda entry: -len(entry[0]))


def _inflect(term: str, paradigm: Paradigm) -> Iterator[tuple[str, int]]:
    yield term, 0
    for ending, forms in paradigm:
        if term.endswith(ending):
            stem = term.removesuffix(ending)
            yield from ((stem + form, classes) for form, classes in forms)
            return


def _add_words(
    lexicon: Lexicon, file: TomlFile, heading: str, terms: list[str], paradigms: dict[str, Paradigm]
) -> None:
    names, _, paradigm = (part.strip() for part in heading.partition("+"))
    classes = _classes(file, ("words", heading), names.split())
    if paradigm and paradigm not in paradigms:
        known = ", ".join(paradigms) or "none"
        raise file.fault(("words", heading), f"unknown endings {paradigm!r} (known: {known})")
    entries = lexicon.entries
    for term in terms:
        key = key_of(term)
        if " " in key:
            key = lexicon.bare(key)
        if not key:
            raise file.fault(("words", heading), "a term is empty")
        for form, added in _inflect(key, paradigms.get(paradigm, [])):
            entries[form] = entries.get(form, 0) | classes | added
            if classes & c.VERB and added & c.SINGULAR:
                lexicon.singular_verbs[key] = form
            if classes & c.PERSON and added == c.PLURAL:
                lexicon.singular_nouns[form] = key


def _finish(lexicon: Lexicon) -> None:
    entries = lexicon.entries
    lexicon.singular_verbs |= lexicon.wording.singular_verbs
    has_accents = lexicon.grammar.spaces and not lexicon.grammar.article
    for key, classes in list(entries.items()):
        if classes & c.EXCEPTION:
            # "German shepherd" still says what kind of noun it is, but never a label or person.
            entries[key] = classes & _KEPT_BY_EXCEPTIONS
            continue
        if classes & c.SIGNS and not classes & ~(
            c.SIGNS | c.PLURAL | c.FEMININE | c.MASCULINE | c.COMMON
        ):
            entries[key] = classes = classes | lexicon.guess(key)
        if not key.isascii() and len(key) >= _SHORTEST_UNACCENTED and has_accents:
            entries.setdefault(without_accents(key), classes)
    # Thousands of words have the same classes, and can share one number.
    shared = {classes: classes for classes in entries.values()}
    for key, classes in entries.items():
        entries[key] = shared[classes]
        if not lexicon.grammar.spaces:
            lexicon.openings.update(key[:end] for end in range(1, len(key)))
        elif " " in key or "'" in key:
            for at, letter in enumerate(key):
                if letter in " '":
                    lexicon.openings.update((key[:at], key[: at + 1].rstrip()))
