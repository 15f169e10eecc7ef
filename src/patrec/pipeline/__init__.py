"""The one fitted way from samples to answers, and its file."""

from patrec.pipeline.described import Described, Features, match
from patrec.pipeline.model_file import load
from patrec.pipeline.pipeline import Pipeline
from patrec.pipeline.preparation import FeatureBlock, Preparation, prepared_whole
from patrec.pipeline.training import configured

__all__ = [
    "Described", "FeatureBlock", "Features", "Pipeline", "Preparation", "configured", "load",
    "match", "prepared_whole",
]  # fmt: skip
