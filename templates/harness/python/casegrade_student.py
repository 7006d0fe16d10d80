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
    """Standard input while a module loads. The module may keep it, so later it is merely empty."""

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
    # A test that imports a module itself may want to see it fail or exit, and may give it input.
    is_in_test = True

    def exec_module(self, module: ModuleType) -> None:
        """A top-level statement that fails, exits or waits for input is passed over."""
        stdin, keyboard = sys.stdin, _Keyboard()
        if stdin is sys.__stdin__ or type(stdin).__module__.startswith("_pytest"):
            sys.stdin = keyboard
        try:
            self.run_top_level(module)
        finally:
            sys.stdin, keyboard.is_loading = stdin, False

    def run_top_level(self, module: ModuleType) -> None:
        source = self.get_data(self.path)
        code = compile(source, self.path, "exec", dont_inherit=True)
        stopped_at = _run(code, module, _WantsInput if self.is_in_test else BaseException)
        # `area = area(3)` tries a function out, and overwrites it.
        functions = {it.co_name for it in code.co_consts if isinstance(it, type(code))}
        lost = {name for name in functions if not callable(vars(module).get(name, print))}
        if stopped_at is None and not lost:
            return
        tree: Any = compile(source, self.path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        rest = [it for it in tree.body if stopped_at is not None and it.lineno > stopped_at]
        again = [it for it in tree.body if isinstance(it, _ast.FunctionDef) and it.name in lost]
        flags = code.co_flags & _LAZY_ANNOTATIONS
        for statement in rest + ([] if self.is_in_test else again):
            tree.body = [statement]
            _run(compile(tree, self.path, "exec", flags, dont_inherit=True), module, BaseException)


def _run(code: CodeType, module: ModuleType, harmless: type[BaseException]) -> int | None:
    """The top-level line at which it stopped, if it did."""
    try:
        exec(code, vars(module))
    except harmless as error:
        sys.settrace(None)
        if type(error).__module__ == "locale":
            # Numbers and dates may come out wrong without it, and casegrade must know why.
            report.print_traceback(error)
        elif not isinstance(error, (_WantsInput, SystemExit)):
            _errors.append(error)
        own = error.__traceback__ and error.__traceback__.tb_next
        return own.tb_lineno if own else 0
    return None


# What top-level statements raised.
_errors: list[BaseException] = []


def print_first_error() -> None:
    """It may be why a name is missing."""
    for error in _errors[:1]:
        report.print_traceback(error)


class Loading:
    """Imports the student's files. While it is entered, no test is under way."""

    def __init__(self, files: Sequence[str]) -> None:
        self.paths = {os.path.join(report.FOLDER, os.path.normpath(it)) for it in files}
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def __enter__(self) -> None:
        _Loader.is_in_test = False

    def __exit__(self, *_: object) -> None:
        _Loader.is_in_test = True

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
    print_first_error()
    instead = f"; it has `{known[nearest[0]]}`" if nearest else ""
    return f"your code has no `{name}`{instead}"
