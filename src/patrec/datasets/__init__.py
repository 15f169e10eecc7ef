"""Built-in data, and what every data source is."""

from patrec.registry import exports

__all__, __getattr__ = exports(__name__, Source="dataset", Request="dataset")
