"""Results by key. A key is a digest of all that its result depends on, so nothing goes stale."""

import pickle
import shutil
from collections.abc import Collection
from dataclasses import dataclass, is_dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patrec.files import replacing

if TYPE_CHECKING:
    from patrec.arrays import Array

# What NumPy's pickles call.
_ARRAY_MAKERS = ("dtype", "ndarray", "scalar", "_frombuffer", "_reconstruct")


@dataclass(frozen=True)
class Cache:
    folder: Path

    def path(self, key: str, suffix: str = ".pickle") -> Path:
        return self.folder / f"{key}{suffix}"

    def save(self, key: str, record: object) -> None:
        with replacing(self.path(key)) as scratch, scratch.open("wb") as stream:
            pickle.dump(record, stream, protocol=5)

    def load(self, key: str) -> Any:
        with self.path(key).open("rb") as stream:
            return _Records(stream).load()

    def save_array(self, key: str, array: "Array") -> None:
        """For an array of which readers need only some rows."""
        import numpy as np

        with replacing(self.path(key, ".npy")) as scratch, scratch.open("wb") as stream:
            # Through `write`, whose errors say when the disk is full; `np.save` hides the cause.
            array = np.ascontiguousarray(array)
            np.lib.format.write_array_header_1_0(
                stream, np.lib.format.header_data_from_array_1_0(array)
            )
            stream.write(array.reshape(-1).data)

    def array(self, key: str) -> "Array":
        return _mapped(path := self.path(key, ".npy"), path.stat().st_ino)

    def keep_only(self, keys: Collection[str]) -> int:
        """Remove all else, and count its bytes. A key stands for its files and for its folder."""
        freed = 0
        for path in self.folder.glob("*/*"):
            name = f"{path.parent.name}/{path.name}"
            if name not in keys and name.partition(".")[0] not in keys:
                freed += sum(f.stat().st_size for f in (path, *path.rglob("*")) if f.is_file())
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        return freed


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
