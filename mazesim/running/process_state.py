"""What a run borrows from the whole process, and gives back."""

import io
import linecache
import random
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from itertools import count
from types import ModuleType
from typing import Any

from mazesim.core.board import OPEN
from mazesim.core.engine import Player
from mazesim.language import choice
from mazesim.language.catalogue import catalogue
from mazesim.running.imports import assigned_in_modules
from mazesim.running.inspection.reachable import Reachable
from mazesim.running.solver import Solver, SolverFile

DEEPEST_CALLS = 50_000  # a recursive search needs one call for each cell of its route
MOST_VALUES = 2000  # to look through for `random`; a library leads to far more, and slowly
_REPLACEABLE = sys.stdlib_module_names - {*sys.builtin_module_names, "os"}  # as for any script

inside_a_run = ContextVar("inside_a_run", default=False)
_turn, _lock, _module_numbers = threading.Lock(), threading.Lock(), count()
_limits_before: list[int] = []


def load_all_parts() -> None:
    """A plain, good run needs none of these. Load them early where loading late could go wrong."""
    for part in ("hints.exceptions", "referee.referee", "tracing.recorder"):
        import_module(f"mazesim.running.{part}")


def renew_streams(sink: Any, keyboard: bool = False) -> None:
    """For each run, since the last may have closed or replaced them. Even exit() does."""
    sys.stdout = sys.stderr = io.TextIOWrapper(sink, "utf-8", "replace", "\n", write_through=True)
    if not keyboard:
        sys.stdin = io.TextIOWrapper(io.BytesIO())


@contextmanager
def for_a_run(solver: Solver, player: Player) -> Iterator[ModuleType]:
    """Room to recurse, a seeded `random`, and an empty module for a file to load into.

    Runs that need `random` or their folder take turns.
    """
    module = ModuleType(f"solver_{next(_module_numbers)}")
    with ExitStack() as undo:
        if (language := undo.enter_context(choice.held())) != choice.ENGLISH:
            catalogue(language)  # now: later, a gettext.py beside the solver would be in the way
        undo.enter_context(_room_for(calls=3 * player.board.cells.count(OPEN)))
        if _turn.acquire(blocking=_needs_a_turn(solver) and not inside_a_run.get()):
            undo.callback(_turn.release)
            undo.callback(random.setstate, random.getstate())
            random.seed(player.maze.rules.seed)
        if isinstance(solver, SolverFile):
            if solver.imports_others:
                undo.enter_context(_as_a_script(solver))
            sys.modules[module.__name__], module.__file__ = module, (file := str(solver.path))
            undo.callback(sys.modules.pop, module.__name__)
            # Messages and proofs must see the text that runs, even if the file is edited meanwhile.
            lines = [line + "\n" for line in solver.source.split("\n")]
            linecache.cache[file] = (len(solver.source), None, lines, file)
        yield module


@contextmanager
def _as_a_script(solver: SolverFile) -> Iterator[None]:
    """Let it import the modules beside it, even a queue.py, and forget them afterwards."""
    load_all_parts()
    folder, texts = solver.path.parent, solver.texts()
    own, menders = {name.removesuffix(".py") for name in [*texts][1:]}, [*_menders(texts)]
    hidden = {name: sys.modules.pop(name) for name in own & _REPLACEABLE if name in sys.modules}
    before, usual = set(sys.modules), (sys.argv, sys.dont_write_bytecode)
    sys.path.insert(0, str(folder))
    sys.path_importer_cache.pop(str(folder), None)
    sys.argv = [str(solver.path)]  # else argparse would see mazesim's own
    sys.dont_write_bytecode = True  # cached bytecode misses an edit within the same second
    try:
        yield
    finally:
        for mend in menders:
            with suppress(AttributeError, TypeError):  # the solver did not assign it, or could not
                mend()
        sys.argv, sys.dont_write_bytecode = usual
        if str(folder) in sys.path:
            sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            top = name.partition(".")[0]
            if top not in before and ((folder / top).is_dir() or (folder / f"{top}.py").is_file()):
                del sys.modules[name]
        sys.modules.update(hidden)


def _menders(texts: Mapping[str, str]) -> Iterator[Callable[[], object]]:
    """A slip such as `random.seed = 5` must not spoil the runs that come after it."""
    for dotted in {each for text in texts.values() for each in assigned_in_modules(text)}:
        top, (path, _, name) = dotted.partition(".")[0], dotted.rpartition(".")
        is_standard = top in sys.stdlib_module_names and f"{top}.py" not in texts
        # A stream that was replaced may be closed by now, so the hosts make new ones.
        if is_standard and not dotted.startswith("sys.std"):
            with suppress(Exception):  # the run will say what is wrong with it
                own = vars(owner := import_module("pkgutil").resolve_name(path))
                if name in own:
                    yield partial(setattr, owner, name, own[name])
                else:
                    yield partial(delattr, owner, name)


@contextmanager
def _room_for(calls: int) -> Iterator[None]:
    with _lock:
        _limits_before.append(limit := sys.getrecursionlimit())
        sys.setrecursionlimit(max(limit, min(calls + 1000, DEEPEST_CALLS)))
    try:
        yield
    finally:
        with _lock:
            limit = _limits_before.pop()
            if not _limits_before:
                sys.setrecursionlimit(limit)


def _needs_a_turn(solver: Solver) -> bool:
    if isinstance(solver, SolverFile):
        return solver.imports_others
    try:
        found = Reachable([("the solver", solver)], MOST_VALUES).values
    except Exception:  # too much to look through, or a fault of ours: it costs only a wait
        return True
    return any(value is random or type(value) is random.Random for _, value in found)
