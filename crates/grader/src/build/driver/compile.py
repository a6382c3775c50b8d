"""Compiles the driver beside this script, and checks that the solution has what it imports.

The arguments are the output folder, the solution's name for the driver, the solution's folder
within the build, and the solution's sources. With no source, only the driver is checked.
"""

from __future__ import annotations

import ast
import py_compile
import shutil
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

# With any of these, a module may have names that its source does not show.
DYNAMIC = {"*", "__getattr__", "exec", "globals", "locals", "vars", "setattr"}
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def parse(path: Path, name: str) -> ast.AST:
    compile(path.read_bytes(), name, "exec", dont_inherit=True)
    return ast.parse(path.read_bytes(), name)


def certain_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes under `node`, except those in a `try` that may expect a name to be missing."""
    yield node
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Try):
        caught = {ast.dump(handler.type) for handler in node.handlers if handler.type}
        if any("AttributeError" in kind or "ImportError" in kind for kind in caught):
            children = []
    for child in children:
        yield from certain_nodes(child)


def aliases(driver: ast.AST, module: str) -> set[str]:
    """The names under which the driver imports the module itself."""
    imports = [node for node in ast.walk(driver) if isinstance(node, ast.Import)]
    names = [name for node in imports for name in node.names if name.name == module]
    return {name.asname or module for name in names}


def wanted_names(driver: ast.AST, module: str) -> set[str]:
    known, wanted, optional = aliases(driver, module), set(), {"*"}
    for node in certain_nodes(driver):
        if isinstance(node, ast.ImportFrom) and node.module == module:
            wanted |= {name.name for name in node.names}
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in known:
            is_read = isinstance(node.ctx, ast.Load) and not node.attr.startswith("__")
            (wanted if is_read else optional).add(node.attr)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "hasattr":
            optional |= {str(getattr(word, "value", "")) for word in node.args}
    return wanted - optional


def possible_names(node: ast.AST, is_top: bool = True) -> set[str]:
    """Every name that the module may come to have."""
    names: set[str] = set()
    if isinstance(node, SCOPES) and is_top:
        names.add(node.name)
    elif isinstance(node, ast.alias) and is_top:
        names.add((node.asname or node.name).split(".")[0])
    elif isinstance(node, ast.Global):
        names.update(node.names)
    elif isinstance(node, ast.Name):
        is_assigned = is_top and isinstance(node.ctx, ast.Store)
        names |= {node.id} if is_assigned else {node.id} & DYNAMIC
    for child in ast.iter_child_nodes(node):
        names |= possible_names(child, is_top and not isinstance(node, SCOPES))
    return names


def compile_driver(folder: Path, out: Path, module: str) -> set[str]:
    """Returns the names that the driver needs of the solution."""
    wanted: set[str] = set()
    is_imported = False
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_dir() or path.name.startswith("."):
            continue
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        if path.suffix not in (".py", ".py3"):
            shutil.copyfile(path, out / name)
            continue
        shown = f"<driver {name.as_posix()}>"
        try:
            driver = parse(path, shown)
        except SyntaxError as error:
            sys.exit(f"{name}:{error.lineno}: {error.msg}")
        py_compile.compile(str(path), str((out / name).with_suffix(".pyc")), shown)
        wanted |= wanted_names(driver, module)
        sources = [getattr(node, "module", "") for node in ast.walk(driver)]
        is_imported = is_imported or module in sources or bool(aliases(driver, module))
    if not is_imported:
        sys.exit(f"it must import the solution by the name `{module}`")
    return wanted


def main() -> None:
    out, module, home, *sources = sys.argv[1:]
    folder = Path(__file__).parent
    wanted = compile_driver(folder, Path(out), module)
    if not sources:
        return
    try:
        trees = [parse(Path(source), source) for source in sources]
    except (SyntaxError, ValueError) as error:
        sys.exit("".join(traceback.format_exception_only(type(error), error)).rstrip())
    names = possible_names(trees[0])
    missing = ", ".join(f"`{name}`" for name in sorted(wanted - names))
    if missing and not names & DYNAMIC:
        sys.exit(f"error: {sources[0]} does not define {missing}")
    stand_in = folder / ".stand_in.py"
    call = f"\nload({home!r}, {sources[0]!r}, {sorted(wanted)!r})\n"
    stand_in.write_text(stand_in.read_text() + call)
    py_compile.compile(str(stand_in), f"{out}/{module}.pyc", "<import>", doraise=True)


main()
