"""Loads a student's modules so that what they do at the top level does no harm."""

from __future__ import annotations

import _ast
import io
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

import casegrade_report as report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, FrameType, ModuleType
    from typing import Any

_LAZY_ANNOTATIONS = 0x1000000
_PATIENCE = 20


class _WantsInput(BaseException):
    """Ends a top-level statement that waits for a person."""


class _Keyboard(io.StringIO):
    """Standard input while modules load. A module may keep it, so later it is merely empty."""

    is_loading = True
    reads = 0

    def read(self, size: int | None = -1) -> str:
        return self.readline()

    def readline(self, size: int | None = -1) -> str:  # type: ignore[override]
        if not self.is_loading:
            return ""
        self.reads += 1
        if self.reads > _PATIENCE:
            # A loop swallows everything with a bare `except`. Its handler's first line raises again.
            sys.settrace(lambda *_: None)
            frame: FrameType | None = sys._getframe(1)
            while frame is not None and report.is_in_folder(frame.f_code.co_filename):
                frame.f_trace, frame = _leave_handler, frame.f_back
        raise _WantsInput


def _leave_handler(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line":
        raise _WantsInput
    return _leave_handler


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        """A top-level statement that fails, exits or waits for input is passed over."""
        source = self.get_data(self.path)
        code = compile(source, self.path, "exec", dont_inherit=True)
        stopped_at = _run(code, module)
        if stopped_at is None:
            return
        tree: Any = compile(source, self.path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        flags = code.co_flags & _LAZY_ANNOTATIONS
        for statement in [it for it in tree.body if it.lineno > stopped_at]:
            tree.body = [statement]
            _run(compile(tree, self.path, "exec", flags, dont_inherit=True), module)


def _run(code: CodeType, module: ModuleType) -> int | None:
    """The top-level line at which it stopped, if it did."""
    try:
        exec(code, vars(module))
    except BaseException as error:
        sys.settrace(None)
        if not isinstance(error, (_WantsInput, SystemExit)):
            errors.append(error)
        own = error.__traceback__ and error.__traceback__.tb_next
        return own.tb_lineno if own else 0
    return None


# What top-level statements raised. The first may be why a name is missing.
errors: list[BaseException] = []


class Loading:
    """While it lasts, the student's files are imported with that tolerance."""

    def __init__(self, files: Sequence[str]) -> None:
        self.paths = {os.path.join(report.FOLDER, os.path.normpath(it)) for it in files}
        self.keyboard, self.stdin = _Keyboard(), sys.stdin

    def __enter__(self) -> None:
        self.keyboard.is_loading = True
        self.stdin, sys.stdin = sys.stdin, self.keyboard
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def __exit__(self, *_: object) -> None:
        sys.stdin, self.keyboard.is_loading = self.stdin, False
        sys.meta_path.remove(self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or spec.origin not in self.paths:
            return None
        spec.loader = _Loader(name, spec.origin)
        return spec

    def owns(self, module: object) -> bool:
        return getattr(module, "__file__", None) in self.paths

    def load(self, file: str) -> ModuleType:
        """Whatever the file is called: `lab 1.py` cannot be imported by name."""
        path = os.path.join(report.FOLDER, os.path.normpath(file))
        name = os.path.splitext(os.path.basename(path))[0]
        if getattr(sys.modules.get(name), "__file__", None) == path:
            return sys.modules[name]
        if name in sys.modules or name in getattr(sys, "stdlib_module_names", ()):
            name += "_"
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = path
        if os.path.dirname(path) not in sys.path:
            sys.path.insert(0, os.path.dirname(path))
        _Loader(name, path).exec_module(module)
        return module


def absence(name: str, modules: Sequence[ModuleType]) -> str:
    """Says that the student's code lacks a name, and what it has in its place."""
    import difflib

    known = {it.lower(): it for module in modules for it in vars(module) if it[:2] != "__"}
    nearest = difflib.get_close_matches(name.lower(), known, 1)
    for error in errors[:1]:
        report.print_traceback(error)
    instead = f"; it has `{known[nearest[0]]}`" if nearest else ""
    return f"your code has no `{name}`{instead}"
