"""Descriptors, one a module."""

from patrec.registry import exports

__all__, __getattr__ = exports(__name__, Descriptor="base", ImageDescriptor="base", Matcher="base")
