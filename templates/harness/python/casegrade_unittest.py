"""Runs the tests that casegrade asks for with unittest."""

from __future__ import annotations

import importlib
import os
import sys
import unittest

import casegrade_report as report
from casegrade_suite import Suite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class Results(unittest.TestResult):
    def __init__(self, suite: Suite, names: dict[int, str]) -> None:
        super().__init__()
        self.suite, self.names = suite, names
        self.status, self.text = "failed", ""

    def startTest(self, test: unittest.TestCase) -> None:
        self.status, self.text = "failed", ""

    def stopTest(self, test: unittest.TestCase) -> None:
        function = getattr(test, test._testMethodName, None)
        self.suite.record(self.names[id(test)], self.status, self.text, function)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.status = "passed"

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        if id(test) not in self.names:
            # The set-up of a class or a module failed.
            report.write("failed", self.suite.absence or self.suite.explain(err[1]))
        elif not self.text:
            self.text = self.suite.explain(err[1])

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if not self.text:
            self.status = "skipped"

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.status = "skipped"


def flattened(tests: Any) -> Iterator[unittest.TestCase]:
    for test in tests:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def load(suite: Suite, file: str) -> list[unittest.TestCase]:
    sys.path.append(os.path.dirname(os.path.join(report.FOLDER, file)))
    name = file[: -len(".py")].replace("/", ".")
    try:
        module = importlib.import_module(name)
    except (ImportError, AttributeError):
        suite.allow_missing_names()
        module = importlib.import_module(name)
    tests = flattened(unittest.TestLoader().loadTestsFromModule(module))
    return [it for it in tests if not suite.loading.owns(sys.modules.get(type(it).__module__))]


def main() -> None:
    suite, names, chosen = Suite(), {}, []
    sys.path.insert(0, report.FOLDER)
    # A file may start its tests as soon as it is imported.
    vars(unittest)["main"] = lambda *_, **__: None
    for file in filter(suite.wants_file, suite.files):
        try:
            with suite.loading:
                tests = load(suite, file)
        except BaseException as error:
            report.write("failed", suite.absence or suite.explain(error), file=file)
            tests = []
        suite.absence, seen = None, set()
        for test in tests:
            name = f"{file}::{type(test).__name__}.{test._testMethodName}"
            while name in seen:
                name += "'"
            seen.add(name)
            if suite.wants(name):
                names[id(test)] = name
                chosen.append(test)
    suite.withdraw_stand_ins()
    unittest.TestSuite(chosen).run(Results(suite, names))
    report.finish()


main()
