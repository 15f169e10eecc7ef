"""Pretrained networks: getting one, running it, and keeping what it made."""

from patrec.networks.network import Network
from patrec.networks.sources import DEFAULT_MODEL, name_or_path, network_for
from patrec.networks.store import Shelf

__all__ = ["DEFAULT_MODEL", "Network", "Shelf", "name_or_path", "network_for"]
