"""Runs a script like `python` does, but in a fork of a process that has loaded the libraries.

Loading scikit-learn, Numba and matplotlib takes longer than most jobs do.
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module

# A library's sums depend on its thread count, so steps share out whole tasks instead.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
_ADDRESS = "PATREC_WARM_SOCKET"
# The longest path that a socket can have on every system.
_LONGEST_ADDRESS = 100
_FIRST = ("patrec.runtime.jobs", "patrec.tasks.data", "patrec.tasks.features")
# Loaded while no job waits.
_LATER = "train chapters classify page cluster retrieve locate".split()


@cache
def start() -> None:
    """The process ends with this one. Only this user can reach its socket."""
    import shutil
    import subprocess
    import tempfile

    folder = tempfile.mkdtemp(prefix="patrec-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if len(os.fsencode(address := f"{folder}/jobs")) > _LONGEST_ADDRESS:
        return
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        lifeline, _held_open = os.pipe()
        descriptors = listener.fileno(), lifeline
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, "--serve", *map(str, descriptors)],
            pass_fds=descriptors,
            env=os.environ | ONE_THREAD,
            stdin=subprocess.DEVNULL,
        )
    atexit.register(server.kill)
    os.environ[_ADDRESS] = address


def withdraw() -> None:
    """For a cluster's job, which must do its work inside its own allocation."""
    os.environ.pop(_ADDRESS, None)


def _call(arguments: list[str]) -> int:
    """The script's exit status. It runs here if there is no warm process."""
    with socket.socket(socket.AF_UNIX) as connection:
        if _ADDRESS not in os.environ or connection.connect_ex(os.environ[_ADDRESS]):
            os.environ.update(ONE_THREAD)
            return run_script(arguments)
        connection.sendall(json.dumps([os.getcwd(), arguments]).encode() + b"\n")  # noqa: PTH109
        if not (status := connection.recv(1)):
            print("The job crashed, or was killed for lack of memory.", file=sys.stderr)
        return status[0] if status else 1


def run_script(arguments: list[str]) -> int:
    sys.argv = arguments
    try:
        runpy.run_path(arguments[0], run_name="__main__")
    except SystemExit as end:
        return int(bool(end.code))
    return 0


def _serve(listener: socket.socket, lifeline: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.disable()
    list(map(import_module, _FIRST))
    import_module("patrec.compiled").warm_up()
    later = ["sklearn.svm", *(f"patrec.tasks.{name}" for name in _LATER)]
    while True:
        ready = select.select([listener.fileno(), lifeline], [], [], 0 if later else None)[0]
        if lifeline in ready:
            os._exit(0)
        if not ready:
            import_module(later.pop(0))
            continue
        gc.freeze()
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                listener.close()
                _work(connection)


def _work(connection: socket.socket) -> None:
    status = 1
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        gc.enable()
        folder, arguments = json.loads(connection.makefile("rb").readline())
        os.chdir(folder)
        threading.Thread(target=_exit_with, args=(connection,), daemon=True).start()
        status = run_script(arguments)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            connection.sendall(bytes([status]))
        os._exit(status)


def _exit_with(connection: socket.socket) -> None:
    """A job whose caller was killed must not run on."""
    connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    if sys.argv[1] == "--serve":
        _serve(socket.socket(fileno=int(sys.argv[2])), int(sys.argv[3]))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_call(sys.argv[1:]))
