"""What a pretrained network sees in a picture."""

from dataclasses import dataclass
from hashlib import sha256
from math import isqrt
from pathlib import Path
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import BeforeValidator, Field

from patrec.arrays import Array, Image, ImageList, Matrix, Vector
from patrec.errors import InputError
from patrec.features.base import Descriptor
from patrec.fingerprints import code_digest
from patrec.imaging import as_float, as_grey, check_shape
from patrec.networks import DEFAULT_MODEL, Network, Shelf, name_or_path, network_for

# Of ImageNet's red, green and blue, by which nearly all such networks were trained.
_MEANS = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None]
_DEVIATIONS = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]
# People put their subject near the middle. This is the deviation of the weights, in sides.
_FOCUS = 0.2
# Descriptions lie on 256 shelves, by the start of their keys, so that making room is quick.
_SHELF_BYTES = 2_000_000


@dataclass(eq=False, repr=False)
class Embedding(Descriptor):
    """What a pretrained network sees in the whole picture. The network is downloaded once.

    At four depths, it gives the class token, and the mean and the deviation of the patch tokens.
    A saved model carries the network but not the pooling, so changing that needs a migration.
    """

    takes, colour = ("images",), True
    scaling_power = 0.5

    model: Annotated[
        str | Path,
        BeforeValidator(name_or_path),
        Field(description="A DINOv2 network's name on Hugging Face or folder, or an ONNX file."),
    ] = DEFAULT_MODEL
    size: Annotated[
        int, Field(ge=14, le=1036, description="The side of the square that the network sees.")
    ] = 224
    precision: Annotated[
        Literal["int8", "full"],
        Field(description="`int8` is twice as fast on a processor. `full` can use a GPU."),
    ] = "int8"

    def fetch(self) -> Network:
        """The network, downloaded if need be. Raises `Unavailable` if that cannot be done."""
        # Only a saved model sets `network_`.
        carried: Network | None = getattr(self, "network_", None)
        return carried or network_for(self.model, self.size, self.precision == "int8")

    def describe(self, X: ImageList) -> Matrix:
        network = self.fetch()
        recipe = f"{network.digest}{code_digest(__name__)}".encode()
        rows = []
        for image in X:
            check_shape(image.shape)
            square = _square(image, self.size)
            key = sha256(recipe + square.tobytes()).hexdigest()[:32]
            shelf = Shelf(f"descriptions/{key[:2]}", _SHELF_BYTES)
            if (row := shelf.get(key)) is None:
                shelf.put(key, row := _described(square, network).tobytes())
            rows.append(np.frombuffer(row, np.float32) * (np.nan if _is_blank(image) else 1))
        return np.array(rows)


def standardised(square: Image) -> Array:
    """Of shape (3, size, size), as a network takes it."""
    planes = np.ascontiguousarray(np.atleast_3d(square).transpose(2, 0, 1))
    return (as_float(planes) - _MEANS) / _DEVIATIONS


def _described(square: Image, network: Network) -> Vector:
    return np.concatenate(list(map(pooled, network.outputs(standardised(square)))))


def _square(image: Image, size: int) -> Image:
    """Stretched, so that nothing is cut off. Each side is averaged down, or else enlarged."""
    known = image if image.dtype in (np.uint8, np.uint16) else as_float(image)
    height, width = (min(side, size) for side in image.shape[:2])
    reduced = cv2.resize(known, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.resize(reduced, (size, size), interpolation=cv2.INTER_CUBIC)


def _is_blank(image: Image) -> bool:
    """One pixel at most stands out."""
    grey = as_grey(image)
    return bool(np.count_nonzero(grey != grey[0, 0]) <= 1)


def pooled(output: Array) -> Vector:
    """From a vector, tokens of which the first stands for the whole, or a map of features."""
    match output.shape:
        case (1, _):
            return output[0]
        case (1, tokens, _) if tokens > 1:
            side = isqrt(tokens - 1)
            patches = output[0, -(side**2) :].reshape(side, side, -1)
            return np.concatenate([output[0, 0], _moments(patches)])
        case (1, _, _, _):
            return _moments(output[0].transpose(1, 2, 0))
    raise InputError(
        f"the network has an output of shape {output.shape}. Each should be (1, features), "
        "(1, tokens, features) or (1, features, height, width)."
    )


def _moments(patches: Array) -> Vector:
    """Of (height, width, features): a mean that favours the middle, and the deviation over all."""
    rows, columns = ((np.arange(side) + 0.5) / side - 0.5 for side in patches.shape[:2])
    weights = np.exp(-0.5 * (rows[:, None] ** 2 + columns**2) / _FOCUS**2)
    mean = np.einsum("rc,rcf->f", weights / weights.sum(), patches)
    return np.concatenate([mean, patches.std(axis=(0, 1))], dtype=np.float32)
