"""Makes one call, and reports its value. The arguments are the student's files, the main one first."""

from __future__ import annotations

import _ast
import builtins
import os
import sys

import casegrade_report as report
import casegrade_student as student
from casegrade_values import written

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, ModuleType
    from typing import Any

NEVER_ENTERED = (" argument", "has no attribute", "is not callable", "No module", "cannot import")


class Names(dict):  # type: ignore[type-arg]
    """The call's variables. They see the student's names, and the student's code does not see them."""

    def __init__(self, modules: list[ModuleType]) -> None:
        super().__init__(__name__="__call__")
        self.modules = modules

    def __missing__(self, name: str) -> object:
        for found in (vars(it)[name] for it in self.modules if name in vars(it)):
            # A variable called `sum` or `list` is not meant to replace the built-in function.
            if callable(found) or not hasattr(builtins, name):
                return found
        raise KeyError(name)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            yield from names_in(constant)


def load(loading: student.Loading, files: list[str], wanted: set[str]) -> list[ModuleType]:
    """The main file, and each other one that has a name which is still wanted."""
    modules: list[ModuleType] = []
    for file in files:
        lacking = [name for name in wanted if all(name not in vars(it) for it in modules)]
        with open(file, "rb") as source:
            text = f"\n{os.path.basename(file)[:-3]} =\n{source.read().decode('latin-1')}"
        text = text.replace("\r", "\n")
        starts = ("\ndef {}(", "\nclass {}:", "\nclass {}(", "\n{} =")
        if not modules or any(it.format(name) in text for name in lacking for it in starts):
            modules.append(loading.load(file))
    return modules


def report_error(error: BaseException, loading: student.Loading, modules: list[ModuleType]) -> None:
    trace, is_students = error.__traceback__, False
    while trace is not None:
        is_students |= report.is_in_folder(trace.tb_frame.f_code.co_filename)
        trace = trace.tb_next
    if isinstance(error, NameError) and not is_students:
        report.write("failed", student.absence(str(error).split("'")[1], modules))
    elif not is_students and any(it in report.words_of(error) for it in NEVER_ENTERED):
        # The function was never entered, so this is not an exception that it raises.
        report.write("failed", report.last_words(error))
    else:
        kinds = type(error).__mro__
        own = sum(loading.owns(sys.modules.get(kind.__module__)) for kind in kinds)
        names = "/".join(kind.__name__ for kind in kinds[: own + 1])
        report.write("raised", f"{names}: {report.words_of(error)}")
        if isinstance(error, NameError):
            student.print_first_error()
        report.print_traceback(error)


def call(files: list[str]) -> None:
    tree: Any = compile(report.take_request(), "<call>", "exec", _ast.PyCF_ONLY_AST)
    if not tree.body or not isinstance(tree.body[-1], _ast.Expr):
        report.write("failed", "the last line of the call is not an expression")
        return
    last: Any = _ast.Expression(tree.body.pop().value)
    first_lines = compile(tree, "<call>", "exec", dont_inherit=True)
    expression = compile(last, "<call>", "eval", dont_inherit=True)

    loading, screen = student.Loading(files), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with loading:
        modules = load(loading, files, {*names_in(first_lines), *names_in(expression)})
    sys.stdout.flush()
    os.dup2(screen, 1)

    names = Names(modules)
    try:
        exec(first_lines, names)
        report.write("returned", written(eval(expression, names)))
    except BaseException as error:
        report_error(error, loading, modules)


def main() -> None:
    # The last argument is the call's number, which only compiled calls need.
    files, sys.argv = sys.argv[1:-1], sys.argv[1:2]
    sys.path.insert(0, report.FOLDER)
    getattr(sys, "set_int_max_str_digits", int)(0)
    try:
        call(files)
    except SyntaxError as error:
        report.write("failed", report.last_words(error))
        report.print_traceback(error)
    report.finish()
