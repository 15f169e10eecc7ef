"""Categories, classes and column names that were typed in more than one way."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from patrec.arrays import Indices
from patrec.samples.base import Note
from patrec.samples.cells import Cells

# Not 1.000, which may be a thousand, nor 1E3, which may be a name.
_AS_FLOAT = re.compile(r"-?(0|[1-9]\d*)[.,](0|00|0000+)|-?\d\.\d+[eE][-+]\d\d")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")
_TRUTH = {"false": "0.0", "true": "1.0"}


def spelt_alike(
    cells: Cells, remark: str, notes: list[Note], known: Sequence[str] = ()
) -> tuple[list[str], Indices]:
    """Like `cells.different`, with stray spellings mended, which a note then lists."""
    typed, codes = cells.different
    texts = list(map(_tidy, typed))
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(codes).tolist()):
        counts[text] += count
    if usual := _respellings(dict(counts.most_common()), known):
        notes.append(Note(remark, [f"{stray} → {spelling}" for stray, spelling in usual.items()]))
    return [usual.get(text, text) for text in texts], codes


def folded(text: str) -> str:
    """Without case, width, spacing or a closing full stop. A number is spelt as its value."""
    plain = unicodedata.normalize("NFKC", text).replace("_", " ").casefold()
    plain = " ".join(plain.split()).removesuffix(".") or text
    return repr(float(plain.replace(",", "."))) if _NUMBER.fullmatch(plain) else plain


def as_integer(text: str) -> str:
    """1 for a whole number that a program wrote as 1.0 or 1.000e+00. Other text stays."""
    if _AS_FLOAT.fullmatch(text) and (value := float(text.replace(",", "."))).is_integer():
        return str(int(value))
    return text


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _same(text: str) -> str:
    """Equal for spellings that differ only by the program that saved them."""
    return text.lower() if text.lower() in _TRUTH else as_integer(text)


def _respellings(counts: Mapping[str, int], known: Sequence[str]) -> dict[str, str]:
    """Each stray spelling, with the known or else the commonest one that it stands for.

    A spelling that is common is no slip, so `SOX2` and `Sox2` stay two. Nor is any, where case
    may carry meaning, as in `a` and `A`, or the genotype `AaBb`.
    """
    first: dict[str, str] = {}
    families = defaultdict(list)
    for text in (*known, *counts):
        if (key := _same(_tidy(text))) not in first:
            first[key] = text
            families[_TRUTH.get(key := folded(text), key)].append(text)
    alike = [spellings for spellings in families.values() if len(spellings) > 1]
    words = all(_is_word(text) or _is_value(text) for spellings in alike for text in spellings)
    trained, strays = set(known), {}
    for usual, *others in alike:
        for text in others if others[0] not in trained else ():
            replaced = usual in trained and usual not in counts
            rare = counts[text] <= max(1, counts.get(usual, 0) // 10)
            if replaced if _is_value(text) else words and (replaced or rare):
                strays[text] = usual
    found = ((text, first[_same(text)]) for text in counts if text not in trained)
    return {text: usual for text, same in found if (usual := strays.get(same, same)) != text}


def _is_value(text: str) -> bool:
    return text.lower() in _TRUTH or bool(_NUMBER.fullmatch(text))


def _is_word(text: str) -> bool:
    plain_case = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    letters = {letter for letter in text.casefold() if letter.isalpha()}
    return plain_case and (len(letters) > 2 or folded(text) in ("no", "ok"))
