"""What a solver's source imports. Nothing is run to find that out."""

import ast
import re
import threading
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate

_quietly = threading.Lock()  # the filter of warnings is one setting for the whole process


def parsed(source: str) -> ast.Module | None:
    """None if it has a mistake, or gaps to fill in."""
    mistakes = (SyntaxError, ValueError, RecursionError, MemoryError)
    with suppress(*mistakes), _quietly, warnings.catch_warnings(action="ignore"):
        return ast.parse(source)
    return None


def syntax_error_in(source: str) -> SyntaxError | None:
    try:
        with _quietly, warnings.catch_warnings(action="ignore"):
            compile(source, "<solver>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error if isinstance(error, SyntaxError) else SyntaxError(str(error))
    return None


def imported_at(node: ast.AST) -> list[tuple[str, str]]:
    """Each module that a statement imports, with the name that it takes from it, if any."""
    if isinstance(node, ast.ImportFrom):
        return [(node.module or "", alias.name) for alias in node.names]
    return [(alias.name, "") for alias in node.names] if isinstance(node, ast.Import) else []


@lru_cache(maxsize=1000)
def imports_in(source: str) -> frozenset[str]:
    """Dotted names: `from a import b` gives a.b. A file with a mistake is read line by line."""
    lines = re.findall(r"^(?:from|import) .*", source, re.M)
    trees = [tree] if (tree := parsed(source)) else filter(None, map(parsed, lines))
    found = (each for tree in trees for node in ast.walk(tree) for each in imported_at(node))
    return frozenset(".".join(filter(None, each)) for each in found)


def modules_in(source: str) -> set[str]:
    """The outermost name of each import."""
    return {name.partition(".")[0] for name in imports_in(source)}


@lru_cache(maxsize=1000)
def assigned_in_modules(source: str) -> frozenset[str]:
    """The full, dotted names that it assigns to in what it imports, as by `random.seed = 5`."""
    imported, targets = dict[str, str](), []
    for node in ast.walk(tree) if (tree := parsed(source)) else ():
        match node:
            case ast.Import(names):
                imported |= {a.asname: a.name for a in names if a.asname}
                imported |= {(top := a.name.partition(".")[0]): top for a in names if not a.asname}
            case ast.ImportFrom(module, names):
                imported |= {a.asname or a.name: f"{module}.{a.name}" for a in names}
            case ast.Attribute(owner, name, ast.Store() | ast.Del()) | ast.Call(
                ast.Name("setattr"), [owner, ast.Constant(str(name)), _]
            ):
                targets.append(f"{ast.unparse(owner)}.{name}".split(".", 1))
    return frozenset(f"{imported[first]}.{rest}" for first, rest in targets if first in imported)


def needed_by(name: str, files: Mapping[str, str]) -> list[str]:
    """Itself, and all that it imports. A missing file counts, since one may be made later."""
    folder, needed = name[: name.rfind("/") + 1], [name]
    known = {name}
    for file in needed:  # the list grows
        modules = (
            folder + module
            for dotted in imports_in(files.get(file, ""))
            for module in accumulate(dotted.split("."), "{}/{}".format)
        )
        found = {module + end for module in modules for end in (".py", "/__init__.py")}
        needed += sorted(found - known)
        known |= found
    return needed
