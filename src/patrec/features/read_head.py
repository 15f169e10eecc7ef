"""The magnetic read head's view of a bank character."""

from dataclasses import dataclass

from patrec.arrays import Matrix
from patrec.features.base import ImageDescriptor
from patrec.imaging import Shapes, on_grid_lines, waveforms


@dataclass(eq=False, repr=False)
class ReadHead(ImageDescriptor):
    """A slit head's waveform on the eight grid lines, from an image or a recorded sweep."""

    takes = ("images", "signals")
    equal_lengths = True
    scaling_power = 0.0

    def describe(self, X: Matrix) -> Matrix:
        return on_grid_lines(X)

    def _describe(self, shapes: Shapes) -> Matrix:
        return on_grid_lines(waveforms(shapes.fill))
