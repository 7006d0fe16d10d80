"""Says what this Python has of the packages that the arguments name.

The first line says whether pip may install into it. Then each package has a line with its version,
if it has one, and after a tab why it cannot be imported, if it cannot.
"""

from __future__ import annotations

import importlib
import os
import sys
import sysconfig
from importlib import metadata


def modules_of(package: metadata.Distribution, name: str) -> list[str]:
    """The one that is named like the package, or else all that it has at the top."""
    files = [it.parts[0] for it in package.files or () if it.suffix == ".py"]
    listed = (package.read_text("top_level.txt") or "").split()
    modules = {os.path.splitext(it)[0] for it in listed or files}
    own = name.lower().replace("-", "_")
    return [own] if own in modules else sorted(it for it in modules if it.isidentifier())


def import_error(modules: list[str]) -> str:
    """One that loads is enough, since a package may list its tests and examples too."""
    words = ""
    for module in modules:
        try:
            importlib.import_module(module)
        except Exception as error:
            words = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        else:
            return ""
    return words


def state(name: str) -> str:
    try:
        package = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return "\t"
    return f"{package.version}\t{import_error(modules_of(package, name))}"


def main() -> None:
    # A package may print as it loads.
    answer = os.dup(1)
    os.dup2(2, 1)
    marker = os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
    is_managed = sys.prefix == sys.base_prefix and os.path.exists(marker)
    lines = ["managed" if is_managed else "open", *map(state, sys.argv[1:])]
    os.write(answer, "\n".join(lines).encode(errors="replace"))


main()
