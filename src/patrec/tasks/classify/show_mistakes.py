"""Where the selected classifier goes wrong."""

from dataclasses import dataclass

import numpy as np

from patrec.arrays import Indices
from patrec.report.blocks import Block, Entry, Number, Picture, Pictures, Table
from patrec.report.confusion import confusion
from patrec.report.style import method_colour
from patrec.tasks.classify.records import ClassifyStudy
from patrec.tasks.classify.show_fits import Fits
from patrec.tasks.previews import as_tested
from patrec.views import Condition

_MOST_SHOWN = 10


@dataclass
class _Mistake:
    sample: int
    true: str
    # Its commonest wrong class, and the nearest training sample of that class if it is known.
    decided: str
    nearest: int | None
    wrong: int
    tested: int


def mistake_blocks(fits: Fits, decided: Indices, actions: list[str]) -> list[Block]:
    """At the mildest noise level that has a mistake."""
    results, trials, study = fits.results, fits.trials, fits.trials.study
    best = results.ranked[0]
    wrong = (decided != trials.labels) & (decided < len(study.data.classes))
    at = next((at for at in results.distinct if wrong[at].any()), results.distinct[0])
    noise = study.experiment.conditions[at]
    where = f" at {results.condition_names[at]}" if noise.level else " without noise"
    subject = results.name(best) + where * (results.condition_names != ["clean"])
    colour = method_colour(best.method)
    blocks: list[Block] = [*confusion(trials.labels, decided[at], actions, subject, colour)]
    if not wrong[at].any():
        return blocks
    counts = np.bincount(trials.samples[wrong[at]])
    nearest = fits.record(best).nearest[at]
    mistakes = []
    for sample in _worst(counts, study.data.codes):
        own = np.flatnonzero((tests := trials.samples == sample) & wrong[at])
        answer = np.bincount(decided[at, own]).argmax()
        known = nearest[own][(nearest[own] >= 0) & (study.data.codes[nearest[own]] == answer)]
        taken_for = int(np.bincount(known).argmax()) if len(known) else None
        true = actions[study.data.codes[sample]]
        mistakes.append(_Mistake(sample, true, actions[answer], taken_for, len(own), tests.sum()))
    count = np.count_nonzero(counts)
    which = f"{len(mistakes)} of the {count:,} samples" if count > len(mistakes) else "Each sample"
    caption = f"{which} ever given a wrong class by {subject}, the most often wrong first."
    if study.data.pictures is not None:
        return [*blocks, _pictures(study, mistakes, noise, caption)]
    return [*blocks, _table(study, mistakes, caption)]


def _worst(counts: Indices, labels: Indices) -> Indices:
    """Among samples that are wrong equally often, different classes come first."""
    samples = np.flatnonzero(counts)
    samples = samples[np.lexsort((labels[samples], -counts[samples]))]
    kinds = counts[samples] * (labels.max() + 1) + labels[samples]
    _, starts, runs = np.unique(kinds, return_index=True, return_inverse=True)
    turns = np.arange(len(samples)) - starts[runs]
    return samples[np.lexsort((turns, -counts[samples]))][:_MOST_SHOWN]


def _pictures(
    study: ClassifyStudy, mistakes: list[_Mistake], noise: Condition, caption: str
) -> Pictures:
    names, line = study.data.names, []
    for each in mistakes:
        (image,) = as_tested(study, np.array([each.sample]), noise)
        text = f"{names[each.sample]}\nwrong {each.wrong} of {each.tested}"
        line.append(picture := Picture(image, text, outline=True))
        if each.nearest is None:
            picture.caption += f"\ntaken for {each.decided}"
        else:
            text = f"{names[each.nearest]}\nclass {each.decided}"
            picture.beside = Picture(study.data.values[each.nearest], text)
    caption += " Beside each outlined one is the nearest training sample of the class it was given."
    return Pictures("Mistakes", caption, {"": line}, 84)


def _table(study: ClassifyStudy, mistakes: list[_Mistake], caption: str) -> Table:
    names = study.data.names
    rows: list[list[Entry]] = [
        [
            str(names[each.sample]),
            each.true,
            each.decided,
            "" if each.nearest is None else str(names[each.nearest]),
            Number(each.wrong, str(each.wrong), f"of {each.tested}"),
        ]
        for each in mistakes
    ]
    header = ["sample", "true class", "decided", "nearest", "wrong"]
    caption += " “Nearest” is the closest training sample of the class decided."
    return Table("Mistakes", caption, header, rows)
