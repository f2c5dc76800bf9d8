"""The inside of the sandbox. A solver can change all of this, so the host believes none of it."""

import pickle
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from traceback import walk_tb
from typing import Any

import mazesim
from mazesim.language import tr
from mazesim.running.hosts import jobs, ticked
from mazesim.running.hosts.messages import FOLDER, READY
from mazesim.running.inspection import frames
from mazesim.running.no_terminal import do_without_a_terminal

# In the snapshot, these cost a solver nothing to import.
USUAL_MODULES = ("argparse", "copy", "datetime", "gettext", "heapq", "logging", "queue")
# These can be imported, but not used. Each is known by the file that raises the error.
_OUT_OF_ORDER = {"threading.py": "threading", "webloop.py": "asyncio"}


def warm_up() -> None:
    """All that is the same for every solver. A snapshot of Python's memory is taken after it."""
    for name in USUAL_MODULES:
        import_module(name)
    mazesim.start = lambda solver: None  # the real one needs a spreadsheet program
    for name in mazesim.__all__:  # type: ignore[attr-defined]
        getattr(mazesim, name)
    frames.library_folders()


class _Play(ticked.TickedPlay):
    def after_unwinding(self, error: BaseException) -> None:
        ending, library = self.player.ending, _missed_by(error)
        if ending and library:
            words = tr(
                "It needs {name}, which is neither among its own files nor usable in the "
                "sandbox. If that is a library, the solver can run only with --no-sandbox.",
                name=library,
            )
            is_a_typo = ending.mistake and ending.mistake.kind not in ("no-module", "error")
            found = ending.mistake if is_a_typo else None
            self.lacks, self.player.ending = library, ending._replace(words=words, mistake=found)


def _missed_by(error: BaseException) -> str | None:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return None if (library := error.name.partition(".")[0]) in sys.modules else library
    *_, (frame, _) = walk_tb(error.__traceback__)
    file = Path(frame.f_code.co_filename).name
    return _OUT_OF_ORDER.get(file) if isinstance(error, RuntimeError) else None


def serve(
    receive: Callable[[], Any],
    send: Callable[[str], None],
    clock: Callable[[], float],
    start_ticking: Callable[[], None],
    tick_signal: int,
) -> None:
    def next_message() -> Any:
        return pickle.loads(receive().to_bytes())

    send(READY)
    files, sends_output = next_message()
    jobs.write_files(files, Path(FOLDER))
    do_without_a_terminal()
    _Play.clock = staticmethod(clock)
    ticked.listen(tick_signal)
    start_ticking()
    jobs.serve(next_message, send, jobs.UnsentPrints(sends_output), _Play, Path(FOLDER))
