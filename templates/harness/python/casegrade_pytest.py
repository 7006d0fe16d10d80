"""Runs the tests that casegrade asks for with pytest."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import casegrade_report as report
from casegrade_suite import Suite

suite = Suite()

# Only now does the path lead to it.
import pytest


class Plugin:
    def __init__(self, screen: int) -> None:
        self.screen = screen
        self.load_errors: list[tuple[str, BaseException]] = []
        self.names: dict[str, str] = {}
        self.status = self.text = ""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Iterator[None]:
        # Only now, so that no file of the student's passes for a plugin or a part of pytest.
        sys.path.insert(0, report.FOLDER)
        with suite.loading:
            outcome: Any = yield
        if outcome.excinfo is not None:
            self.load_errors.append(("", outcome.excinfo[1].__cause__ or outcome.excinfo[1]))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Iterator[None]:
        with suite.loading:
            yield
        suite.withdraw_stand_ins()
        suite.absence = None

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Parameters are numbered, since pytest's own names for them give their values away."""
        counts: Counter[str] = Counter()
        for item in items:
            file, _, rest = item.nodeid.partition("::")
            function, bracket, _ = rest.partition("[")
            name = f"{file}::{function.replace('::', '.')}"
            counts[name] += 1
            self.names[item.nodeid] = f"{name}[{counts[name]}]" if bracket else name
        items[:] = [
            it for it in items if suite.wants(self.names[it.nodeid]) and not is_students(it)
        ]

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        error = call.excinfo.value
        if not isinstance(node, pytest.Item):
            self.load_errors.append((node.nodeid, error.__cause__ or error))
        elif not self.text:
            self.text = suite.explain(error)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self.status = self.text = ""
        function = getattr(item, "function", None)
        outcome: Any = yield
        if outcome.excinfo is None:
            suite.record(self.names[item.nodeid], self.status or "failed", self.text, function)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.status = "failed"
            os.write(self.screen, report.capstdout.encode(errors="replace"))
        elif self.status != "failed" and (report.skipped or report.when == "call"):
            self.status = report.outcome


def is_students(item: pytest.Item) -> bool:
    """`from x import *` brings the student's own tests along."""
    function = getattr(item, "function", None)
    return suite.loading.owns(sys.modules.get(getattr(function, "__module__", "")))


def run(screen: int, files: list[str]) -> Plugin:
    options = "-qq --tb=no --rootdir=. --confcutdir=. --continue-on-collection-errors --maxfail=0"
    plugin = Plugin(screen)
    status = pytest.main([*options.split(), "-p", "no:cacheprovider", *files], [plugin])
    is_broken = status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR)
    if is_broken and not plugin.load_errors:
        report.write("failed", "pytest could not load the tests")
    return plugin


def main() -> None:
    screen = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    files = list(filter(suite.wants_file, suite.files))
    errors = run(screen, files).load_errors
    # The error of a conftest.py has no file, since it stops them all.
    lacking = [file for file, error in errors if isinstance(error, (ImportError, AttributeError))]
    if lacking:
        suite.allow_missing_names()
        again = run(screen, lacking if all(it in files for it in lacking) else files).load_errors
        errors = [it for it in errors if it[0] not in lacking] + again
    for file, error in errors:
        report.write("failed", suite.explain(error), file=file)
    report.finish()


main()
