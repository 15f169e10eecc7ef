"""Results by key. A key is a digest of all that its result depends on, so nothing goes stale.

A key's files are vouched for by its seal, which holds their checksums and is written last.
"""

import pickle
import shutil
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, is_dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patrec.files import file_state, read_json, replacing, write_json

if TYPE_CHECKING:
    from patrec.arrays import Array

# What NumPy's pickles call.
_ARRAY_MAKERS = ("dtype", "ndarray", "scalar", "_frombuffer", "_reconstruct")
_SEALED = (".pickle", ".npy", ".bulk", ".json")


@dataclass(frozen=True)
class Cache:
    folder: Path
    # Raises an error if what has just been computed must not be kept.
    check: Callable[[], None] = field(default=lambda: None, repr=False)

    def path(self, key: str, suffix: str = ".pickle") -> Path:
        return self.folder / f"{key}{suffix}"

    def save(self, key: str, record: object) -> None:
        self.check()
        with replacing(self.path(key)) as scratch, scratch.open("wb") as stream:
            pickle.dump(record, stream, protocol=5)
        self.seal(key)

    def load(self, key: str) -> Any:
        with self.path(key).open("rb") as stream:
            return _Records(stream).load()

    def save_array(self, key: str, array: "Array") -> None:
        """For an array of which readers need only some rows."""
        import numpy as np

        self.check()
        with replacing(self.path(key, ".npy")) as scratch, scratch.open("wb") as stream:
            # Through `write`, whose errors say when the disk is full; `np.save` hides the cause.
            array = np.ascontiguousarray(array)
            np.lib.format.write_array_header_1_0(
                stream, np.lib.format.header_data_from_array_1_0(array)
            )
            stream.write(array.reshape(-1).data)
        self.seal(key)

    def array(self, key: str) -> "Array":
        return _mapped(path := self.path(key, ".npy"), path.stat().st_ino)

    def seal(self, key: str) -> None:
        """Vouch for the key's files, and for those in its folder."""
        folder = self.path(key, "")
        inner = (f"/{file.name}" for file in folder.glob("[!.]*"))
        states = {end: file_state(self.path(key, end)) for end in (*_SEALED, *inner)}
        seal = {end: [_checksum(self.path(key, end)), now] for end, now in states.items() if now}
        write_json(self.path(key, ".seal"), seal)

    def is_sound(self, key: str, reseal: bool = False) -> bool:
        """Whether its files are as they were sealed. Only those with new dates are read."""
        seal, touched = read_json(self.path(key, ".seal")), False
        for end, entry in seal.items():
            if not isinstance(entry, list) or not (now := file_state(f"{self.folder}/{key}{end}")):
                return False
            if entry[1:] != [now]:
                if entry[:1] != [_checksum(self.path(key, end))]:
                    return False
                seal[end], touched = [entry[0], now], True
        if touched and reseal:
            write_json(self.path(key, ".seal"), seal)
        return bool(seal)

    def holds(self, key: str) -> bool:
        return any(self.path(key, end).exists() for end in _SEALED)

    def discard_unless_sound(self, key: str) -> None:
        """Not while jobs run, since one may be about to seal it."""
        if not self.is_sound(key):
            for end in (".seal", *_SEALED):
                self.path(key, end).unlink(missing_ok=True)

    def keep_only(self, keys: Collection[str]) -> int:
        """Remove all else, and count its bytes. A key stands for its files and for its folder."""
        freed = 0
        for path in self.folder.glob("*/*"):
            name = f"{path.parent.name}/{path.name}"
            if name not in keys and name.partition(".")[0] not in keys:
                freed += sum(f.stat().st_size for f in (path, *path.rglob("*")) if f.is_file())
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        return freed


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


@lru_cache(64)
def _mapped(path: Path, inode: int) -> "Array":
    import numpy as np

    return np.asarray(np.load(path, mmap_mode="r"))


class _Records(pickle.Unpickler):
    """A cache may have come with someone else's study, so it holds only records and arrays."""

    def find_class(self, module: str, name: str) -> object:
        library = module.partition(".")[0]
        if library == "numpy" and name in _ARRAY_MAKERS:
            return super().find_class(module, name)
        if library == "patrec" and "__main__" not in module and "." not in name:
            found = super().find_class(module, name)
            if is_dataclass(found) or hasattr(found, "model_fields"):
                return found
        raise pickle.UnpicklingError(f"the cache names {module}.{name}. Delete the cache.")
