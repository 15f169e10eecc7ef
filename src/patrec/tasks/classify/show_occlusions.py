"""Pictures with the parts that decided tinted."""

import cv2
import numpy as np

from patrec.arrays import Image
from patrec.imaging import as_float, as_grey
from patrec.report.blocks import Picture, Pictures
from patrec.samples import Samples
from patrec.tasks.classify.records import Occlusion

_SIDE = 116
_TINT = np.array([1, 0.4, 0])
# Losses under this share of the lead stay pale, so that noise does not look like a place.
_TELLING = 0.1


def occlusion_maps(data: Samples, occlusions: list[Occlusion]) -> list[Pictures]:
    line = []
    for each in occlusions:
        image, is_wrong = data.values[each.sample], each.answer != data.codes[each.sample]
        text = f"{data.classes[each.answer]}\nover {data.classes[each.rival]}"
        tinted = Picture(_tinted(as_float(as_grey(image)), each), text)
        line.append(Picture(image, str(data.names[each.sample]), tinted, outline=is_wrong))
    caption = (
        "Each part of a picture was covered in turn. Orange marks where that most cut the answer's "
        "lead over the runner-up or, for a mistake (outlined), over the true class. Each picture "
        "was judged by a fit of the selected row that did not train on it. If the background is "
        "orange, the model may be going by it."
    )
    return [Pictures("What decided", caption, {"": line}, _SIDE)] * bool(line)


def _tinted(image: Image, found: Occlusion) -> Image:
    scale = min(1, 2 * _SIDE / max(image.shape))
    size = [max(1, round(scale * side)) for side in image.shape[1::-1]]
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    shares = found.losses / max(found.losses.max(), _TELLING * found.lead, 1e-9)
    tint = 0.65 * cv2.resize(shares.clip(0), size, interpolation=cv2.INTER_CUBIC).clip(0, 1)
    return (small * (1 - tint))[..., None] + tint[..., None] * _TINT
