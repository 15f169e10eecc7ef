"""Whatever might say which samples show one specimen: columns, folders and parts of names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from patrec.arrays import Array, Indices, Vector
from patrec.samples import Samples
from patrec.samples.headings import WORD, names_specimens

# Names that say in so many words that they show one thing several times.
_VIEW = re.compile(r"(?i)^(.*\d.*?)[ _.-]*(?:view|photo|shot|angle|side|take)(?![a-z]{2})")
_MOST_WORDS = 8
# In a wide table, nobody keeps the specimens' numbers further than this from its ends.
_OUTER_COLUMNS = 20
# Fractions that never repeat in so many rows gather nothing.
_PROBED = 2000


@dataclass
class Candidate:
    # For a sentence: "the column 'mouse'".
    source: str
    # Equal for samples that it gathers; -1 where it says nothing.
    codes: Indices
    # Whether its name says that it numbers specimens, and whether its values look as if they did.
    named: bool = False
    numbered: bool = False
    # The table's own column, if it is one; and its values, if they may as well be measurements.
    column: str = ""
    measurements: Vector | None = None


def candidates(data: Samples) -> Iterator[Candidate]:
    for name, cells in data.context.items():
        yield from _of_column(name, cells, "")
    for at, column in enumerate(data.columns):
        if column.kept:
            continue
        values, at_an_end = data.values[:, at], min(at, len(data.columns) - at) <= _OUTER_COLUMNS
        if column.categories is None:
            if at_an_end or names_specimens(column.name):
                yield from _of_column(column.name, values, column.name)
        else:
            codes = np.nan_to_num(values, nan=-1).astype(int)
            yield from _of_texts(column.name, codes, column.categories, column.name)
    if not np.char.isdigit(data.names[:100]).all():
        yield from _of_files(data.names.tolist())


def _of_column(name: str, cells: Array, column: str) -> Iterator[Candidate]:
    if cells.dtype.kind == "M":
        # Samples of one time are neighbours in the order of time.
        return
    if cells.dtype.kind != "f":
        yield from _of_texts(name, *_coded(cells), column)
    elif len(np.unique(cells[:_PROBED])) < min(len(cells), _PROBED) or not (cells % 1 > 0).any():
        codes, values = pd.factorize(cells)
        whole = not (values % 1).any()
        named, numbered = whole and names_specimens(name), whole and _counts(codes, values)
        measurements = None if named or numbered else cells
        yield Candidate(f"the column '{name}'", codes, named, numbered, column, measurements)


def _counts(codes: Indices, values: Vector) -> bool:
    """Whether it numbers runs of rows. An age that sorts them does so unevenly, and not from 1."""
    if len(values) < 2 or np.median(np.diff(np.sort(values))) != 1:
        return False
    sizes = np.bincount(known := codes[codes >= 0])
    even = values.min() == 1 or np.mean(sizes == np.median(sizes)) > 0.7
    return bool(even and np.count_nonzero(np.diff(known)) < 1.3 * len(values))


def _of_texts(name: str, codes: Indices, texts: list[str], column: str) -> Iterator[Candidate]:
    some = texts[:: 1 + len(texts) // 1000]
    forms = Counter(re.sub(r"\d+", "0", text) for text in some if re.search(r"\d", text))
    numbered = max(forms.values(), default=0) > 0.7 * len(some)
    yield Candidate(
        source := f"the column '{name}'", codes, names_specimens(name), numbered, column
    )
    if 2 * len(texts) > len(codes):
        for part in _of_words(texts, f"a part of {source}"):
            yield replace(part, codes=np.append(part.codes, -1)[codes])


def _of_files(paths: Sequence[str]) -> Iterator[Candidate]:
    folders, _, names = zip(*(path.rpartition("/") for path in paths))
    stems = [name.rpartition(".")[0] or name for name in names]
    for depth in range(2, 2 + min(max(folder.count("/") for folder in folders), _MOST_WORDS)):
        parts = (folder.split("/") for folder in folders)
        own = ["/".join(each[:depth]) * (len(each) >= depth) for each in parts]
        yield Candidate("the subfolders", _coded(own)[0], named=True)
    views = [f"{f}/{m[1]}" if (m := _VIEW.match(s)) else "" for f, s in zip(folders, stems)]
    yield Candidate("the file names", _coded(views)[0], named=True)
    yield from _of_words(stems, "the file names", folders)


def _of_words(
    texts: Sequence[str], source: str, folders: Sequence[str] | None = None
) -> Iterator[Candidate]:
    """Each word or number, counted from either end, and each beginning."""
    split = [WORD.findall(text.casefold()) for text in texts]
    for at in range(min(max(map(len, split)), _MOST_WORDS)):
        starts = [" ".join(each[: at + 1]) for each in split]
        parts = [
            starts,
            *([each[n] if at < len(each) else "" for each in split] for n in (at, ~at)),
        ]
        if folders:
            parts.append([f"{folder}/{start}" for folder, start in zip(folders, starts)])
        yield from (Candidate(source, _coded(part)[0]) for part in parts)


def _coded(texts: Sequence[str] | Array) -> tuple[Indices, list[str]]:
    codes, different = pd.factorize(np.asarray(texts, object))
    if "" not in different:
        return codes, different.tolist()
    empty = different.tolist().index("")
    return np.where(codes == empty, -1, codes - (codes > empty)), np.delete(
        different, empty
    ).tolist()
