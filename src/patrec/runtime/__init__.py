"""Running jobs: their keys, the cache, the warm process and isolation."""

from patrec.registry import exports

__all__, __getattr__ = exports(
    __name__, SNAKEFILE="paths", Cache="cache", Run="launch", running="jobs"
)
