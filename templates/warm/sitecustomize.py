"""Holds Python just before it opens its script, and forks there for each run.

`site` imports this file. In each child the import ends, and the interpreter itself goes on to run
the script. So frames, tracebacks and exit statuses are its own, and nothing here imitates them.
The parent never sees a run's files, input or arguments.
"""

from __future__ import annotations

import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CLONE_FLAGS = 0x8000 | 0x1000000 | 0x200000  # PARENT, CHILD_SETTID and CHILD_CLEARTID
PR_SET_DUMPABLE = 4
PR_GET_TID_ADDRESS = 40
LONGEST_ORDER = 1 << 15
SHORT_RUN = 0.05


class Sought(set):  # type: ignore[type-arg]
    """The names that imports look for. A run's own file of such a name would have been found first."""

    def find_spec(self, name: str, *_: object) -> None:
        self.add(name.partition(".")[0])


def finish_starting(imports: list[str], own_modules: list[str]) -> Sought:
    """Takes this file out of the way, and does what the run would have done first."""
    here = os.environ.pop("PYTHONPATH")
    sys.path.remove(here)
    if list(sys.modules)[-1] == "__future__":
        sys.modules.popitem()
    del sys.path_importer_cache[here], sys.modules["sitecustomize"]
    site.execsitecustomize()
    if site.ENABLE_USER_SITE:
        # `site` takes this step next. It is taken once here, and each child passes over it.
        step = site.execusercustomize
        step()
        site.execusercustomize = lambda: setattr(site, "execusercustomize", step)
    sought = Sought()
    sys.meta_path.insert(0, sought)
    for name in imports:
        __import__(name)
    sys.meta_path.remove(sought)
    for file in own_modules:
        folder, name = os.path.split(os.path.abspath(file))
        sys.path.insert(0, folder)
        __import__(name.partition(".")[0])
        del sys.path[0]
        sys.path_importer_cache.pop(folder, None)
    return sought


class QuickExit:
    """Skips taking the interpreter apart, where no code could tell. That is half of a short run."""

    def __init__(self, flush_c: Callable[[None], int]) -> None:
        import _weakref
        import gc
        import io
        import time

        self.gc, self.flush_c, self.reference = gc, flush_c, _weakref.ref
        self.cpu_time = time.process_time
        self.files = (io.FileIO, io.BufferedReader, io.BufferedWriter, io.TextIOWrapper)
        self.streams, self.script = (sys.stdout, sys.stderr), vars(sys.modules["__main__"])

    def has_ended_well(self) -> bool:
        """Up to 3.12, Python takes `__file__` away after the last line, and not after `sys.exit`."""
        has_ended = "__file__" not in self.script and "__cached__" not in self.script
        is_known = "__spec__" in self.script and sys.version_info < (3, 13)
        return has_ended and is_known and not hasattr(sys, "last_value")

    def acts_when_freed(self, found: Any) -> bool:
        if issubclass(type(found), self.reference):
            return type(found.__callback__) not in (type(None), type(len))
        return not (type(found) in self.files and found.closed)

    def has_more_to_do(self) -> bool:
        # What the parent made is frozen, and so not among these.
        found = self.gc.get_objects()
        kinds = set(map(type, found)) - {QuickExit}
        kinds = {it for it in kinds if hasattr(it, "__del__") or issubclass(it, self.reference)}
        return any(self.acts_when_freed(it) for it in found if type(it) in kinds)

    def __del__(self) -> None:
        """`atexit` lets go of this object when threads and exit handlers are done."""
        try:
            is_usual = self.has_ended_well() and (sys.stdout, sys.stderr) == self.streams
            # A longer run pays for its ending as it would have, since that counts toward its limit.
            if is_usual and self.cpu_time() < SHORT_RUN and not self.has_more_to_do():
                for stream in self.streams:
                    stream.flush()
                self.flush_c(None)
                os._exit(0)
        except BaseException:  # noqa: S110
            # Python's own ending will meet the same trouble, and report it.
            pass
        self.gc.unfreeze()


def serve(numbers: list[int], sought: Sought) -> None:
    """Returns in each child, once that is the run's first process."""
    bell, control, ruleset, clone_call, restrict_call = numbers
    plain_modules = set(sys.modules)
    import _signal  # type: ignore[import-not-found]
    import _socket
    import atexit
    import ctypes
    import gc
    import resource

    libc, word = ctypes.PyDLL(None), ctypes.c_long
    atexit.register(id, QuickExit(libc.fflush))
    for name in set(sys.modules) - plain_modules:
        del sys.modules[name]
    prctl, syscall, api = libc.prctl, libc.syscall, ctypes.pythonapi
    before_fork, in_parent = api.PyOS_BeforeFork, api.PyOS_AfterFork_Parent
    in_child = api.PyOS_AfterFork_Child

    threads = len(os.listdir("/proc/self/task"))
    if threads > 1:
        # An ordinary fork makes numpy's library stop its threads until they are needed.
        os.waitpid(os.fork() or os._exit(0), 0)
    # The C library keeps the thread's id here. The kernel writes each child's.
    id_address = ctypes.c_void_p()
    prctl(PR_GET_TID_ADDRESS, ctypes.byref(id_address))
    with open("/proc/self/statm") as sizes:
        resident = int(sizes.read().split()[1]) * resource.getpagesize()
    sys.stdout.flush()
    if (
        not id_address.value
        or ctypes.c_int.from_address(id_address.value).value != os.getpid()
        or len(os.listdir("/proc/self/task")) > 1
        or len(os.listdir("/proc/self/fd")) != len({0, 1, 2, bell, control, ruleset}) + 1
        # Runs have our user id, and must not look into this process.
        or prctl(PR_SET_DUMPABLE, word(0)) != 0
    ):
        os._exit(1)

    # Architectures differ in which of the last two is the address.
    clone = (word(clone_call), word(CLONE_FLAGS), None, None, id_address, id_address)
    socket, processors = _socket.socket(fileno=control), os.sched_getaffinity(0)
    reseed_numpy = getattr(sys.modules.get("numpy.random"), "seed", int)
    main_thread = getattr(sys.modules.get("threading"), "main_thread", int)()
    renumber_thread = getattr(main_thread, "_set_native_id", int)
    os.dup2(1, 0)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, _signal.valid_signals())
    cpu = int(sum(resource.getrusage(resource.RUSAGE_SELF)[:2]) * 1e6)
    gc.freeze()
    socket.send(f"{cpu} {resident} {threads} {' '.join(sought)}".encode())

    # Each child is the helper's own, so it is measured and ended like any other run.
    while True:
        if not os.read(bell, 1):
            os._exit(0)
        before_fork()
        child = syscall(*clone)
        if child == 0:
            break
        in_parent()
        if child < 0:
            os._exit(1)

    in_child()
    os.close(bell)
    order, [(_, _, streams)], _, _ = socket.recvmsg(LONGEST_ORDER, _socket.CMSG_SPACE(12))
    for target, stream in enumerate(memoryview(streams).cast("i")):
        os.dup2(stream, target)
        os.close(stream)
    limits, *arguments = order.split(b"\0")
    pairs = map(int, limits.split())
    for limited, value in zip(pairs, pairs):
        resource.setrlimit(limited, (value, value))
    sys.argv += map(os.fsdecode, arguments)
    getattr(sys, "orig_argv", []).extend(sys.argv[1:])
    os.setsid()
    os.sched_setaffinity(0, processors)
    # A Landlock domain of its own keeps the run's signals from the parent.
    if syscall(word(restrict_call), word(ruleset), word(0)) != 0:
        os._exit(1)
    os.close(ruleset)
    prctl(PR_SET_DUMPABLE, word(1))
    reseed_numpy()
    renumber_thread()
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
    socket.send(b"%d" % os.getpid())
    socket.close()


def main() -> None:
    try:
        numbers, imports, own_modules = map(str.split, os.environ.pop("WARM").split(";"))
        serve(list(map(int, numbers)), finish_starting(imports, own_modules))
    except BaseException:
        # casegrade then starts the run plainly.
        os._exit(1)
    if "sitecustomize" not in sys.modules:
        raise ImportError(name="sitecustomize")


main()
