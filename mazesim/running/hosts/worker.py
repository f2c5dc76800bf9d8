"""The inside of a process host, and what it leaves outside in case a run kills it."""

import faulthandler
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import RawArray, RawValue
from pathlib import Path
from tempfile import NamedTemporaryFile
from time import process_time, sleep
from typing import Any

from mazesim.core.maze import Maze
from mazesim.core.record import Record
from mazesim.errors import BadInput
from mazesim.language import tr, tr_later
from mazesim.running.hosts import jobs
from mazesim.running.hosts.journal import Journal
from mazesim.running.hosts.thread import ThreadedPlay
from mazesim.running.hosts.watchdog import TICK, processor_clock
from mazesim.running.inspection.threads_and_hooks import harmless_threads
from mazesim.running.no_terminal import do_without_a_terminal
from mazesim.running.solver import Solver
from mazesim.running.watching import Watcher

LAST_MOVES = 1 << 21  # a second's worth for the fastest solver; they are sent 20 times a second
MOST_BYTES = 1_000_000  # more than a dump of the deepest stacks takes
BEAT = 0.1  # seconds
STUCK_SECONDS = 1  # beyond the stall limit, and before the parent gives up on the process
ORPHAN_SECONDS = 30  # beyond the stall limit, after which the parent must be dead


def serve(
    pipe: Connection,
    shared: "SharedMemory",
    folder: Path,
    is_graded: bool,
    sends_prints: bool,
    keyboard: bool,
) -> None:
    """With a `keyboard`, input() and breakpoint() can be answered."""

    def new_play(maze: Maze, solver: Solver, watcher: Watcher) -> ThreadedPlay:
        play = ThreadedPlay(maze, solver, watcher, shared.new_record(maze.stall_seconds))
        if is_graded:
            play.clock = processor_clock(process_time)
        return play

    def send(text: str) -> None:
        pipe.send_bytes(text.encode())

    gc.freeze()  # else each collection would look through all of mazesim
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the host to act on
    if sys.platform != "win32" and not keyboard:
        os.setsid()  # whatever the solver starts can then be ended with it
    _redirect(keyboard)
    printed = jobs.UnsentPrints(sends_prints, wait=lambda: sleep(TICK / 10))
    os.chdir(folder)
    shared.open()
    with suppress(EOFError, OSError):  # the host is gone
        jobs.serve(pipe.recv, send, printed, new_play, folder if is_graded else None, keyboard)
    os._exit(0)


def _redirect(keyboard: bool) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 1)  # the host's stdout may be meant for JSON alone
    if keyboard:
        with suppress(OSError):  # a program without a console has no such streams
            os.dup2(2, 1)
            sys.stdin = os.fdopen(0, closefd=False)
    else:
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 2)
        do_without_a_terminal()


class SharedMemory:
    """The latest moves are in shared memory, and the stacks of a stuck run in a file."""

    def __init__(self) -> None:
        self._moves, self._count = RawArray("B", LAST_MOVES), RawValue("q")
        try:
            self._file = NamedTemporaryFile(prefix="mazesim-", buffering=0)  # noqa: SIM115
        except OSError as error:
            words = tr_later("Cannot make a temporary file for the run: {why}. Free some space.")
            raise BadInput(tr(words, why=error.strerror)) from None
        self._path = self._file.name

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_file"}

    # The worker's side.

    def open(self) -> None:
        # Windows shares a temporary file only with those who call it temporary too.
        flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_TEMPORARY", 0)
        self._fd, self._stall = os.open(self._path, flags), 0.0
        harmless_threads.add(heart := threading.Thread(target=self._keep_beating, daemon=True))
        heart.start()

    def new_record(self, stall_seconds: float) -> Record:
        """Each move that is added to it goes to shared memory too."""
        moves = memoryview(self._moves).cast("B")
        count = memoryview(self._count).cast("B").cast("q")
        if stall_seconds != self._stall:
            self._stall = stall_seconds
            self._beat()

        class Steps(bytearray):
            def append(self, direction: Any) -> None:
                moves[len(self) % LAST_MOVES] = direction
                bytearray.append(self, direction)
                count[0] = len(self)

        return Record(Steps())

    def _keep_beating(self) -> None:
        while True:
            sleep(BEAT)
            self._beat()

    def _beat(self) -> None:
        """Put off the timers that go off if one calculation keeps every other thread out.

        They note the stacks, and end the process even if its parent has died. Windows has only
        the one timer for both.
        """
        if self._stall:
            seconds, is_last = self._stall + STUCK_SECONDS, sys.platform == "win32"
            faulthandler.dump_traceback_later(seconds, file=self._fd, exit=is_last)
        else:
            faulthandler.cancel_dump_traceback_later()
        if sys.platform != "win32":
            signal.alarm(int(self._stall + ORPHAN_SECONDS) if self._stall else 0)

    # The parent's side.

    def clear(self) -> None:
        self._count.value = 0
        self._file.truncate(0)

    def close(self) -> None:
        self._file.close()

    def add_to(self, journal: Journal) -> None:
        """The moves that were not yet sent, and the last stacks that were dumped."""
        steps, ring = journal.record.steps, bytes(self._moves)
        if 0 <= (unsent := self._count.value - len(steps)) <= LAST_MOVES:
            steps += (ring[len(steps) % LAST_MOVES :] + ring)[:unsent]
            journal.has_all_moves = True
        self._file.seek(0)
        text = self._file.read(MOST_BYTES).decode(errors="replace").replace("\r", "")
        journal.stacks = "".join(f"\n{text}".split("\nTimeout (")[1:][-1:])
