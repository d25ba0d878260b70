"""Print the words and phrases of one sentence.

python -m tests.guard.show LANGUAGE SENTENCE
"""

import sys

from guard.grammar.clauses import analyse
from guard.rules import classes as c
from guard.rules.folding import fold, words_of
from guard.ruleset import detector_of, shipped_rules


def show(code, text):
    language = detector_of(shipped_rules()).languages[code]
    sentence, screen = language.tokenizer.read(text), language.screen
    for token in sentence.tokens:
        names = [name for name, bit in c.BY_NAME.items() if token.classes & bit]
        yield f"{text[token.start : token.end]}: {' '.join(names) or 'no class'}"
    if not screen.may_hold_label(text, words_of(fold(text))) or screen.clears(sentence):
        yield "The screen hides this sentence from the rules."
    for family, root in analyse(sentence):
        for phrase in root.walk()[1:]:
            tokens = family.s.tokens[phrase.start : phrase.end]
            words = text[tokens[0].start : tokens[-1].end] if tokens else ""
            indent = "  " * len(list(phrase.ancestors()))
            yield f"{indent}{phrase.kind.name.lower()} ({phrase.role.name.lower()}): {words}"


if __name__ == "__main__":
    print(*show(*sys.argv[1:]), sep="\n")
