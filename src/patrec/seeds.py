"""Randomness that follows from the seed and an item's name, never from the order of work."""

from hashlib import blake2b

import numpy as np


def derive_seed(*names: object) -> int:
    """A 32-bit seed, as scikit-learn's `random_state` takes."""
    return _hash(names, size=4)


def generator(*names: object) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(_hash(names, size=16)))


def draw_seed(rng: np.random.Generator) -> int:
    """For scikit-learn, which takes no generator."""
    return int(rng.integers(1 << 32))


def _hash(names: tuple[object, ...], size: int) -> int:
    text = "\0".join(map(str, names)).encode(errors="surrogateescape")
    return int.from_bytes(blake2b(text, digest_size=size).digest())
