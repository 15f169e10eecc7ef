"""The user's cache folder. Nothing in it is needed: what is damaged or missing is made again."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from platformdirs import user_cache_path

from patrec.files import replacing


@dataclass
class Shelf:
    """A folder of contents under keys. Past `most_bytes`, the oldest make room for the newest."""

    name: str
    most_bytes: int

    @property
    def folder(self) -> Path:
        return Path(os.environ.get("PATREC_CACHE") or user_cache_path("patrec"), self.name)

    def get(self, key: str) -> bytes | None:
        with suppress(OSError), (self.folder / key).open("rb") as stream:
            if stream.read(4) == _checksum(content := stream.read()) and content:
                return content
        return None

    def put(self, key: str, content: bytes) -> None:
        with suppress(OSError):
            with replacing(self.folder / key) as scratch:
                scratch.write_bytes(_checksum(content) + content)
            others = [(file.stat(), file) for file in self.folder.iterdir() if file.name != key]
            size = len(content)
            for status, file in sorted(others, key=lambda other: -other[0].st_mtime_ns):
                if (size := size + status.st_size) > self.most_bytes:
                    file.unlink()


def _checksum(content: bytes) -> bytes:
    return crc32(content).to_bytes(4)
