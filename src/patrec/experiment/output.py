"""The output folder, in which patrec replaces only what it wrote itself."""

import fcntl
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from patrec.errors import InputError, listing
from patrec.files import OUTPUT_MARK, PARTIAL, read_json, replacing, write_json

REPORT = "report.html"
CACHE = ".patrec-cache"
# Under the cache: where steps leave the messages that a failed run ends with.
MESSAGES = "messages"


@dataclass
class Output:
    folder: Path

    @property
    def cache(self) -> Path:
        return self.folder / CACHE

    @property
    def _ledger(self) -> Path:
        return self.folder / OUTPUT_MARK

    def create(self) -> None:
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"output: cannot create {self.folder}: {error.strerror}.") from None
        if not self._ledger.exists():
            write_json(self._ledger, {"files": [], "key": None})

    def lock(self) -> None:
        """Held until this process ends, however it ends."""
        descriptor = os.open(self.cache / "lock", os.O_CREAT | os.O_RDWR, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"another run is using {self.folder}. Wait for it, or choose another `output`."
            ) from None

    def refuse_to_replace(self, names: Iterable[str]) -> None:
        ours = set(read_json(self._ledger).get("files", ()))
        foreign = [n for n in names if n not in ours and os.path.lexists(self.folder / n)]
        if foreign:
            raise InputError(
                f"{self.folder} already holds {listing(foreign)}, which patrec did not write. "
                "Move it, or choose another `output`."
            )

    def shows(self, key: str) -> bool:
        ledger = read_json(self._ledger)
        whole = all((self.folder / name).exists() for name in ledger.get("current", ()))
        return ledger.get("key") == key and whole

    def publish(self, sources: dict[str, Path], experiments: list[str], key: str) -> None:
        """Copy results in, and remove what these experiments wrote before and no longer do."""
        self.refuse_to_replace(sources)
        ours = set(read_json(self._ledger).get("files", ())) | set(sources)
        # Claimed first, so that files from an interrupted run are still known as ours.
        write_json(self._ledger, {"files": sorted(ours), "key": None})
        for folder in {(self.folder / name).parent for name in sources}:
            for leftover in folder.glob(f".*{PARTIAL}"):
                leftover.unlink()
        # Nothing is replaced until all is copied, so a full disk leaves the earlier results whole.
        with ExitStack() as copies:
            for name, source in sources.items():
                shutil.copyfile(source, copies.enter_context(replacing(self.folder / name)))
        stale = {
            n
            for n in ours - set(sources)
            if n.split("/")[0] in experiments and ".." not in n.split("/")
        }
        for name in stale:
            (self.folder / name).unlink(missing_ok=True)
        write_json(
            self._ledger, {"files": sorted(ours - stale), "current": list(sources), "key": key}
        )
