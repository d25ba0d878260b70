"""One pass over one sentence: analyse it, find its labels, and keep or mend each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from guard.checkpoint import checkpoint
from guard.find.context import Context
from guard.find.fields import FIELD_RULES
from guard.find.finding import Finding, Who
from guard.find.knowledge import KEEPING_RULES
from guard.find.labels import LABEL_RULES, suspects
from guard.find.quotations import find_quotations, is_exempt
from guard.find.scene import Scene
from guard.find.tags import company, tags_of
from guard.grammar.clauses import analyse, family_of
from guard.languages.language import Language
from guard.repair.contrast import keep_apart
from guard.repair.draft import Draft
from guard.repair.mends import mend
from guard.repair.render import close_list, edits_of
from guard.result import Category, Edit, Kept, Reason
from guard.rules import classes as c
from guard.rules.folding import key_of
from guard.text.sentence import Cause, Sentence

_CLASSES = {"race": c.RACE | c.COLOUR, "nationality": c.NATIONALITY, "religion": c.RELIGION}
_SHIELDED = c.LABEL | c.SKIN | c.SKINNED | c.TONED | c.POSTFIX | c.PLACE | c.TONE | c.CREED


@dataclass(frozen=True, slots=True)
class Revision:
    edits: Sequence[Edit] = ()
    kept: Sequence[Kept] = ()


@dataclass(frozen=True, slots=True)
class Dropped:
    """A sentence that said nothing but a label."""

    category: Category
    rule: str
    placeholder: str
    """What to say if no other sentence is left."""


class Reviser:
    def __init__(self, categories: frozenset[Category], allow: Iterable[str]) -> None:
        self._categories = categories
        self._allowed = [key for term in allow if (key := key_of(term))]

    def revise(self, text: str, language: Language, context: Context) -> Revision | Dropped:
        quotations, _ = find_quotations(text, language, context.open_quote)
        s = language.tokenizer.read(text, quotations)
        tags = tags_of(s, context.field_classes | c.TAGS * context.is_listing)
        if not tags and not context.is_field and language.screen.clears(s):
            return Revision()
        self._shield(s)
        kept: list[Kept] = []
        causes: list[Cause] = []
        around = context.tags
        context.tags = around | company(s) if tags else 0
        for part in [s.part(*span) for span in tags] or [s]:
            for analysis in analyse(part):
                causes += self._mend_or_keep(Draft(Scene(analysis, context)), kept)
        context.tags = around
        close_list(s, tags)
        if not causes:
            return Revision((), kept)
        if s.is_empty:
            return Dropped(causes[-1].category, causes[-1].rule, s.lexicon.wording.placeholder)
        return Revision(
            edits_of(s, family_of(s.lexicon.grammar)(s) if tags else analysis.family), kept
        )

    def _mend_or_keep(self, draft: Draft, kept: list[Kept]) -> list[Cause]:
        code, mended = draft.s.lexicon.language, []
        for rule, finding in self._findings(draft):
            checkpoint()
            label = finding.phrase
            reason, keeper = _why_kept(finding, draft.scene) or ("doubt", rule)
            if reason == "doubt" and finding.who is Who.YES:
                words = " ".join(draft.s.key(word.head) for word in finding.words or [label])
                cause = Cause(finding.category, f"{code}.{rule}", draft.tokens[label.head].start)
                if mend(draft, finding, cause):
                    mended.append((finding, cause, words))
                    continue
                keeper = "no_safe_mend"
            end = max(label.core_end, *(word.end for word in finding.words), 0)
            span = draft.tokens[min(label.body, label.stem)].start, draft.tokens[end - 1].end
            kept.append(Kept(*span, finding.category, reason, f"{code}.{keeper}"))
        if mended:
            keep_apart(draft, mended)
            draft.finish()
        return [cause for _, cause, _ in mended]

    def _findings(self, draft: Draft) -> Iterator[tuple[str, Finding]]:
        """The labels that still stand, each with the first rule that sees it."""
        scene, has_fields = draft.scene, False
        for field_rule in FIELD_RULES:
            for finding in field_rule.test(scene):
                if finding.category in self._categories and draft.stands(finding.phrase):
                    has_fields = True
                    yield field_rule.id, finding
        is_lone_tag = scene.context.tags and len(scene.s) == 1
        for phrase in suspects(scene) if not has_fields and not is_lone_tag else ():
            for rule in LABEL_RULES if draft.stands(phrase) else ():
                found = rule.test(phrase, scene)
                if found and found.who:
                    if found.category in self._categories and not is_exempt(found, scene):
                        yield rule.id, found
                    break

    def _shield(self, s: Sentence) -> None:
        """Make plain adjectives of labels that are switched off, or that a person uses."""
        off = sum(classes for name, classes in _CLASSES.items() if name not in self._categories)
        for token in s.tokens if off else ():
            if token.classes & off and not token.classes & c.LABEL & ~off:
                token.classes = token.classes & (c.WORD | c.PAINT | c.TONE) | c.MODIFIER
        joiner = s.lexicon.space
        for term in map(s.lexicon.bare, self._allowed):
            for start, token in enumerate(s.tokens):
                if not token.key or not term.startswith(token.key):
                    continue
                for end in range(start + 1, start + len(term) + 1):
                    if joiner.join(part.key for part in s.tokens[start:end]) == term:
                        for part in s.tokens[start:end]:
                            if part.classes & _SHIELDED:
                                part.classes = c.WORD | c.MODIFIER
                        break


def _why_kept(finding: Finding, scene: Scene) -> tuple[Reason, str] | None:
    for reason, rules in KEEPING_RULES.items():
        for rule in rules:
            if rule.test(finding, scene):
                return reason, rule.id
    return None
