"""A statistical language identifier, for the sentences that the lexicons cannot place."""

import io
import lzma
import re
import shutil
from functools import cache
from threading import Lock
from typing import Any

# Short text of a major language often looks like one of these, in which hardly anyone
# writes alt text. "zxx" is no language at all.
_RARE = frozenset(
    "ace an ary arz bcl br crh ext fo fuv fy gcf gcr gug guw kab kik la lb lij ltg oc pcm se vec"  # noqa: SIM905
    " vo wa wuu yue zxx".split()
)
_RARE_HANDICAP = 25.0
_LONGEST = 400
_LAYOUT = re.compile(r"[\s|*_#]+")
_loading = Lock()


def likelihoods(text: str) -> dict[str, float]:
    """The log likelihood of each of about 140 languages."""
    with _loading:
        identifier = _identifier()
    ranked = identifier.rank(_LAYOUT.sub(" ", text[:_LONGEST]))
    return {code: score - _RARE_HANDICAP * (code in _RARE) for code, score in ranked}


@cache
def _identifier() -> Any:
    """Loaded at first need, since it takes most of a second and some 90 MB."""
    import numpy as np
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    # Its own loader unpacks to a temporary file, and the sidecar runs with no writable folder.
    unpacked = io.BytesIO()
    with lzma.open(MODEL_DIR / MODEL_FILE) as packed:
        shutil.copyfileobj(packed, unpacked)  # in pieces, since one copy would hold the GIL
    unpacked.seek(0)
    model = np.load(unpacked)
    identifier = LanguageIdentifier(
        model["ptc"],
        model["pc"],
        model["classes"].tolist(),
        memoryview(model["nextmove"].ravel()),
        memoryview(model["out_feat"]),
        tk_row=(),
    )
    # It would make two lists of these, which take 8 MB.
    identifier._rowbase = memoryview(model["nextmove_row"].astype(np.uint32) << 8)
    return identifier
