"""Categories and classes that were typed in more than one way."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from patrec.arrays import Indices
from patrec.io.sheet import Cells
from patrec.samples import Note


def spelt_alike(
    cells: Cells, remark: str, notes: list[Note], known: Sequence[str] = ()
) -> tuple[list[str], Indices]:
    """Like `cells.different`, with stray spellings mended, which a note then lists."""
    typed, codes = cells.different
    texts = [unicodedata.normalize("NFC", text.strip()) for text in typed]
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(codes).tolist()):
        counts[text] += count
    if usual := _respellings([text for text, _ in counts.most_common()], known):
        notes.append(Note(remark, [f"{stray} → {spelling}" for stray, spelling in usual.items()]))
    return [usual.get(text, text) for text in texts], codes


def folded(text: str) -> str:
    """Without case, width, spacing or a closing full stop."""
    plain = unicodedata.normalize("NFKC", text).replace("_", " ").casefold()
    return " ".join(plain.split()).removesuffix(".") or text


def _respellings(commonest_first: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """Each stray spelling, with the known or else the commonest one that it stands for.

    Nothing is respelt where case may carry meaning, as in `a` and `A`, or the genotype `AaBb`.
    """
    variants = defaultdict(list)
    for text in dict.fromkeys([*known, *commonest_first]):
        variants[folded(text)].append(text)
    alike = [spellings for spellings in variants.values() if len(spellings) > 1]
    if not all(_is_word(text) for spellings in alike for text in spellings):
        return {}
    return {text: usual for usual, *others in alike for text in others if text not in known}


def _is_word(text: str) -> bool:
    plain_case = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    letters = {letter for letter in text.casefold() if letter.isalpha()}
    return plain_case and (len(letters) > 2 or folded(text) in ("no", "ok"))
