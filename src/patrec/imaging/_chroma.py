"""Chromaticity: what is left of a colour without its brightness, and so without its shading."""

import numpy as np

from patrec.arrays import Image, Matrix
from patrec.compiled import kernel

# Added to each channel, so that the noise of nearly black pixels is no colour.
_VEIL = 0.08


@kernel
def chromaticities(colours: Image) -> Image:
    """From RGB floats, (height, width, 2): the channels' shares, on a plane with grey at 0."""
    found = np.empty((*colours.shape[:2], 2), np.float32)
    for y in range(len(colours)):
        for x in range(colours.shape[1]):
            red, green, blue = colours[y, x, 0], colours[y, x, 1], colours[y, x, 2]
            share = 1 / (max(red + green + blue, 0) + 3 * _VEIL)
            found[y, x, 0] = (red - green) * share * 0.5**0.5
            found[y, x, 1] = (red + green - 2 * blue) * share * (1 / 6) ** 0.5
    return found


@kernel
def distances_to(chroma: Image, palette: Matrix) -> Image:
    """From each pixel to the nearest of the palette's rows."""
    squares = np.full(chroma.shape[:2], 4, np.float32)
    for y in range(len(chroma)):
        us, vs, least = chroma[y, :, 0].copy(), chroma[y, :, 1].copy(), squares[y]
        for k in range(len(palette)):
            u, v = palette[k, 0], palette[k, 1]
            for x in range(len(least)):
                least[x] = min(least[x], (us[x] - u) ** 2 + (vs[x] - v) ** 2)
    return np.sqrt(squares)
