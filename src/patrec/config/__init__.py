"""From a config file to a plan."""

from patrec.registry import exports

__all__, __getattr__ = exports(__name__, Plan="plan", Experiment="plan", read_document="document")
