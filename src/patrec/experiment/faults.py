"""Putting what went wrong into words."""

import errno

from patrec.errors import InputError

FULL_DISK = "The disk is full. Free some space and run again; earlier results are unharmed."


def is_full_disk(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def reason(error: BaseException) -> str:
    """One line for a table's `status`."""
    if isinstance(error, MemoryError):
        return "it ran out of memory"
    text = " ".join(str(error).split())[:400]
    return text if isinstance(error, InputError) else f"{type(error).__name__}: {text}"
