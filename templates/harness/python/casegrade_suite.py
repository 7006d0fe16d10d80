"""What the runners of unittest and pytest share: the request, missing names, and each test's entry."""

from __future__ import annotations

import builtins
import os
import sys

import casegrade_gradescope
import casegrade_report as report
import casegrade_student as student

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any, NoReturn


class Suite:
    """The arguments are the framework's folder, the test files, `--`, and the student's files."""

    def __init__(self) -> None:
        library, *files = sys.argv[1:]
        self.files, own = files[: files.index("--")], files[files.index("--") + 1 :]
        sys.argv = self.files[:1]
        sys.path += [it for it in (os.path.join(report.FOLDER, "lib"), library) if it]
        lines = report.take_request().decode().split("\n")[:-1]
        # With no test named, all are run.
        self.proofs = {test: proof for proof, _, test in (it.partition("\t") for it in lines)}
        self.loading = student.Loading(own)
        # Why the test under way fails, whatever it makes of that itself.
        self.absence: str | None = None
        self.scopes_with_stand_ins: list[dict[str, Any]] = []
        self.assertions = self.current_assertions()
        casegrade_gradescope.install()

    def wants(self, test: str) -> bool:
        return not self.proofs or report.escaped(test) in self.proofs

    def wants_file(self, file: str) -> bool:
        return not self.proofs or any(it.startswith(file + "::") for it in self.proofs)

    def current_assertions(self) -> list[object]:
        import unittest

        return [it for name, it in vars(unittest.TestCase).items() if name[0] != "_"]

    def record(self, test: str, status: str, text: str, function: object) -> None:
        """`test` is the file and the name, with `::` between them."""
        settings = casegrade_gradescope.settings(function)
        has_earned = status == "passed" or settings["score"] is not None
        if self.absence is not None:
            status, text, self.absence = "not-run", self.absence, None
            has_earned = settings["score"] is not None
        elif self.assertions != self.current_assertions():
            status, text = "failed", "the code under test changes unittest's own methods"
            has_earned = False
        file, _, name = test.partition("::")
        title = (function.__doc__ or "").strip().partition("\n")[0] if function else ""
        report.write(
            status,
            f"{title}\n{text}" if title and text else text,
            id=test,
            file=file,
            name=name,
            proof=self.proofs.get(report.escaped(test)) if has_earned else None,
            **settings,
        )

    def explain(self, error: BaseException) -> str:
        """A failed assertion is told with its line. Anything else gets a traceback too."""
        if not isinstance(error, AssertionError):
            if isinstance(error, (NameError, AttributeError, ImportError)):
                student.print_first_error()
            report.print_traceback(error)
            return report.last_words(error)
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        own = [it for it in frames if report.is_in_folder(it.filename)][-1:]
        places = [f"{os.path.basename(it.filename)}:{it.lineno}: {it.line}" for it in own]
        return "\n".join([report.words_of(error).strip() or "an assertion failed", *places])

    def allow_missing_names(self) -> None:
        """From now on `from x import a, b` works without `b`, and only a use of `b` fails."""
        plain = builtins.__import__
        for module in [it for it in sys.modules.values() if self.loading.owns(it)]:
            # For `x.b` in a table of test data.
            vars(module).setdefault("__getattr__", _Lookup(self, module))

        def lenient(
            name: str, scope: Any = None, inner: Any = None, names: Any = (), level: int = 0
        ) -> Any:
            module = plain(name, scope, inner, names, level)
            is_top_of_test = (
                scope is inner and scope and scope.get("__file__") not in self.loading.paths
            )
            if not (names and is_top_of_test and self.loading.owns(module)):
                return module
            return self.completed(module, [it for it in names if it != "*"], scope)

        builtins.__import__ = lenient  # type: ignore[assignment]

    def completed(
        self, module: ModuleType, names: Sequence[str], scope: dict[str, Any]
    ) -> ModuleType:
        missing = [name for name in names if name not in vars(module)]
        if not missing:
            return module
        copy = type(module)(module.__name__)
        vars(copy).update(vars(module))
        for name in missing:
            setattr(copy, name, _StandIn(self, name, module))
        if not isinstance(scope["__builtins__"], _Builtins):
            scope["__builtins__"] = _Builtins()
            self.scopes_with_stand_ins.append(scope)
        return copy

    def withdraw_stand_ins(self) -> None:
        """Once the tests are loaded, even a look at a missing name must fail."""
        for module in [it for it in sys.modules.values() if self.loading.owns(it)]:
            if type(vars(module).get("__getattr__")) is _Lookup:
                del vars(module)["__getattr__"]
        for scope in self.scopes_with_stand_ins:
            for name in [name for name, it in scope.items() if type(it) is _StandIn]:
                scope["__builtins__"][name] = scope.pop(name)


class _Lookup:
    """A module's `__getattr__` while the tests load."""

    def __init__(self, suite: Suite, module: ModuleType) -> None:
        self.suite, self.module = suite, module

    def __call__(self, name: str) -> _StandIn:
        if name.startswith("_") or "__path__" in vars(self.module):
            raise AttributeError(name)
        return _StandIn(self.suite, name, self.module)


class _StandIn:
    """Takes the place of a missing name while a test file loads."""

    def __init__(self, suite: Suite, name: str, module: ModuleType) -> None:
        self._missing = (suite, name, module)

    def __call__(self, *_: object, **__: object) -> NoReturn:
        suite, name, module = self._missing
        suite.absence = student.absence(name, [module])
        raise NameError(suite.absence)

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_") or attribute.islower():
            raise AttributeError(attribute)
        # A constant of a missing class, as in a table of test data.
        return self

    __eq__ = __bool__ = __iter__ = __len__ = __getitem__ = __call__
    __hash__ = object.__hash__


class _Builtins(dict):  # type: ignore[type-arg]
    """Where a test file looks for a name last. Here it meets the stand-ins again."""

    def __init__(self) -> None:
        super().__init__(vars(builtins))

    def __getitem__(self, name: str) -> object:
        found = self.get(name)
        if type(found) is _StandIn:
            found()
        # A test may have replaced `input` or `print` since.
        return vars(builtins)[name]
