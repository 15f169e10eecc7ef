"""Classical pattern recognition: descriptors, classifiers, clusterers and experiments on them."""

from typing import TYPE_CHECKING

from patrec.registry import create, exports, register

if TYPE_CHECKING:
    from patrec.pipeline import Pipeline, load
    from patrec.samples import Images, Signals, Table

__all__ = ["Images", "Pipeline", "Signals", "Table", "create", "load", "register"]

_, __getattr__ = exports(
    __name__,
    Pipeline="pipeline",
    load="pipeline",
    Images="samples",
    Signals="samples",
    Table="samples",
)
