"""Faults in images that show only once they are segmented."""

from patrec.features.base import usable
from patrec.samples import Note
from patrec.tasks.study import Study
from patrec.views import CLEAN


def image_notes(study: Study) -> list[Note]:
    if (inspector := study.experiment.inspector) is None:
        return []
    key = study.experiment.description_key(inspector, CLEAN)
    if not study.cache.path(key, ".npy").exists():
        return []
    seen, samples = study.cache.array(key), study.data.names
    cut_off = samples[seen[:, 0] > 0] if inspector.options["segment"] != "none" else samples[:0]
    notes = [
        Note(
            "Images with no usable object, which count as errors", samples[~usable(seen)].tolist()
        ),
        Note("Objects that touch the border and may be cut off", cut_off.tolist(), warning=False),
    ]
    return [note for note in notes if note.items]
