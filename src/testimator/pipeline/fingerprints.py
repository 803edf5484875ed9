"""Checksums of files, and of all the library code that a file imports."""

import ast
import hashlib
from functools import cache
from importlib import metadata
from pathlib import Path

import testimator

SOURCE = Path(testimator.__file__).parents[1]
PACKAGES = (
    *("numpy", "scipy", "pandas", "matplotlib", "sympy"),
    *("python-calamine", "charset-normalizer", "jinja2", "nbclient"),
)


@cache
def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def versions() -> dict[str, str]:
    return {package: metadata.version(package) for package in PACKAGES}


@cache
def module_files(name: str) -> list[Path]:
    """The files of the library that importing this name runs."""
    parts = name.split(".")
    stems = [SOURCE.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
    files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py"))]
    return [file for file in files if file.is_file()] if parts[0] == "testimator" else []


@cache
def _imports(path: Path) -> frozenset[Path]:
    names = []
    pending: list[ast.AST] = [ast.parse(path.read_bytes(), str(path))]
    while pending:
        match node := pending.pop():
            case ast.Import():
                names += [alias.name for alias in node.names]
            case ast.ImportFrom():
                names += [f"{node.module}.{alias.name}" for alias in node.names]
            case ast.If(test=ast.Name(id="TYPE_CHECKING")) | ast.expr():
                pass
            case _:
                pending += ast.iter_child_nodes(node)
    return frozenset(file for name in names for file in module_files(name))


@cache
def library_code(*files: Path) -> dict[str, str]:
    """The checksums of the library's files that these reach by imports, late ones included."""
    reached, pending = set(files), list(files)
    while pending:
        found = _imports(pending.pop()) - reached
        reached |= found
        pending += found
    inside = sorted(file for file in reached if file.is_relative_to(SOURCE))
    return {f"src/{file.relative_to(SOURCE).as_posix()}": checksum(file) for file in inside}
