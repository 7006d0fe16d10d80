"""The request that casegrade sends on standard input, and the report that it collects."""

from __future__ import annotations

import os
import sys

FOLDER = os.getcwd()
_HARNESS = os.path.join(FOLDER, "casegrade_harness")
# `take_request` sets these. A warm interpreter imports this module before there is a run.
_REPORT = _STDERR = _PROCESS = -1


def escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t")


def take_request() -> bytes:
    """Comes first. Standard input is empty afterwards, so the student's code cannot read the request."""
    global _REPORT, _STDERR, _PROCESS
    _REPORT = os.open(os.path.join(_HARNESS, "report"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    # A framework may capture standard error while a test runs.
    _STDERR, _PROCESS = os.dup(2), os.getpid()
    request = sys.stdin.buffer.read()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return request


def write(status: str, text: str = "", **fields: object) -> None:
    if os.getpid() != _PROCESS:
        return
    fields.update(status=status, text=text)
    pairs = (f"{name}={escaped(str(it))}" for name, it in fields.items() if it is not None)
    os.write(_REPORT, ("\t".join(pairs) + "\n").encode(errors="backslashreplace"))


def finish() -> None:
    """Threads and exit handlers that the student's code left behind are not waited for."""
    write("end")
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        try:
            if stream is not None:
                stream.flush()
        except (OSError, ValueError, AttributeError):
            continue
    os._exit(0)


def is_in_folder(path: str) -> bool:
    """Whether a file is the student's or the suite's, and no library's."""
    path = os.path.join(FOLDER, path)
    libraries = (_HARNESS + os.sep, os.path.join(FOLDER, "lib", ""))
    return path.startswith(FOLDER + os.sep) and not path.startswith(libraries) and "<" not in path


def last_words(error: BaseException) -> str:
    """The line with which Python ends a traceback."""
    name, words = type(error).__name__, words_of(error)
    return f"{name}: {words}" if words else name


def words_of(error: BaseException) -> str:
    try:
        return str(error)[:2000]
    except Exception:
        return ""


def print_traceback(error: BaseException) -> None:
    """As Python would, without the frames of the harness and the framework."""
    import traceback

    frames = [it for it in traceback.extract_tb(error.__traceback__) if is_in_folder(it.filename)]
    lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames)]
    lines = (lines if frames else []) + traceback.format_exception_only(type(error), error)
    os.write(_STDERR, "".join(lines).replace(FOLDER + os.sep, "").encode(errors="backslashreplace"))
