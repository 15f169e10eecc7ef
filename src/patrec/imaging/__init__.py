"""Segmentation, pose, resampling, outlines and correlation."""

from patrec.imaging.grey import as_float, as_grey, on_canvas
from patrec.imaging.shapes import Segment, Shapes, segmented

__all__ = ["Segment", "Shapes", "as_float", "as_grey", "on_canvas", "segmented"]
