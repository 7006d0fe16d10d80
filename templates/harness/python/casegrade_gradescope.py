"""Stands in for gradescope-utils, so that a suite which uses it needs nothing installed."""

from __future__ import annotations

import os
import sys
from functools import wraps

import casegrade_report as report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Test = Callable[..., Any]


def settings(function: object) -> dict[str, object]:
    """What the decorators said of a test, as fields of its entry."""
    names = {
        "weight": "weight",
        "visibility": "visibility",
        "hint": "hide_errors",
        "score": "score",
    }
    return {field: getattr(function, f"__{name}__", None) for field, name in names.items()}


def _noting(name: str, default: object = None) -> Callable[..., Callable[[Test], Test]]:
    def decorator(val: object = default, *_: object) -> Callable[[Test], Test]:
        def note(test: Test) -> Test:
            setattr(test, f"__{name}__", val)
            return test

        return note

    return decorator


def _with_setter(test: Test, keyword: str, name: str) -> Test:
    @wraps(test)
    def wrapper(*arguments: object, **keywords: object) -> object:
        keywords[keyword] = lambda value: setattr(wrapper, f"__{name}__", value)
        return test(*arguments, **keywords)

    return wrapper


def _partial_credit(weight: float) -> Callable[[Test], Test]:
    return lambda test: _with_setter(_noting("weight")(weight)(test), "set_score", "score")


def _leaderboard(*_: object, **__: object) -> Callable[[Test], Test]:
    return lambda test: _with_setter(test, "set_leaderboard_value", "leaderboard_value")


def _missing_files(paths: list[str], base: str = "") -> list[str]:
    return [it for it in paths if not os.path.isfile(os.path.join(report.FOLDER, it))]


def install() -> None:
    decorators: dict[str, object] = {
        it: _noting(it) for it in ("weight", "number", "visibility", "tags")
    }
    decorators.update(
        hide_errors=_noting("hide_errors", "The test failed."),
        partial_credit=_partial_credit,
        leaderboard=_leaderboard,
    )
    package = "gradescope_utils.autograder_utils"
    contents: dict[str, dict[str, object]] = {
        "gradescope_utils": {},
        package: {},
        f"{package}.decorators": decorators,
        f"{package}.files": {
            "check_submitted_files": _missing_files,
            "SUBMISSION_BASE": report.FOLDER,
        },
        f"{package}.json_test_runner": {"JSONTestRunner": None},
    }
    for name, members in contents.items():
        module = sys.modules[name] = type(sys)(name)
        vars(module).update(members)
        parent, _, own_name = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], own_name, module)
