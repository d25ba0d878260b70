"""The shadow scorer's own word lists, from signals.toml."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from guard.rules.folding import fold, key_of
from guard.rules.schema import SignalsFile


class Words:
    def __init__(self, terms: Iterable[str] = ()) -> None:
        keys = [key_of(term) for term in terms]
        self.whole = frozenset(key for key in keys if not key.endswith("*"))
        self._beginnings = tuple(key[:-1] for key in keys if key.endswith("*"))

    def __contains__(self, key: str) -> bool:
        return key in self.whole or key.startswith(self._beginnings)

    def any_of(self, keys: Collection[str]) -> bool:
        if not self.whole.isdisjoint(keys):
            return True
        return bool(self._beginnings) and any(key.startswith(self._beginnings) for key in keys)


class Watchwords:
    def __init__(self, files: Sequence[SignalsFile]) -> None:
        def merged(table: str) -> dict[str, list[str]]:
            terms: dict[str, list[str]] = defaultdict(list)
            for file in files:
                for name, more in getattr(file, table).items():
                    terms[name] += more
            return terms

        self.loaded = {language: Words(terms) for language, terms in merged("loaded").items()}
        self.expected = {language: Words(terms) for language, terms in merged("expected").items()}
        self.refusals = [fold(term) for terms in merged("refusal").values() for term in terms]
        self.described = {
            dimension: {group: Words(terms) for group, terms in merged(dimension).items()}
            for dimension in ("described_gender", "described_age")
        }
