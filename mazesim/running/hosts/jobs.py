"""What a worker does, in a process or in the sandbox: play each job, and send back news of it."""

import io
import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from mazesim.core.maze import Maze
from mazesim.core.record import Progress, Record
from mazesim.core.result import Outcome
from mazesim.errors import BadInput
from mazesim.language import choice
from mazesim.language.privacy import without_folders
from mazesim.running.habits import no_sleep
from mazesim.running.hosts.guard import Guard
from mazesim.running.hosts.messages import Began, Ended, Files, Job, News, Refused, packed
from mazesim.running.play import Play
from mazesim.running.process_state import load_all_parts, renew_streams
from mazesim.running.solver import Solver, SolverFile, find_solver
from mazesim.running.watching import Watcher

MOST_UNSENT = 1_000_000  # bytes. A solver that prints more must wait; where it cannot, that is lost

load_all_parts()  # the guard covers only the modules that are there


class UnsentPrints(io.RawIOBase):
    """Printed text travels with the next news: a solver ended in mid-send would jam the pipe."""

    def __init__(self, is_wanted: bool, wait: Callable[[], object] | None = None) -> None:
        self._unsent: deque[bytes] = deque(maxlen=None if is_wanted else 0)
        self._bytes, self._wait = 0, wait if is_wanted else None

    def close(self) -> None:
        """It outlives each run's streams."""

    def writable(self) -> bool:
        return True

    def write(self, text: Any) -> int:
        while self._wait and self._bytes > MOST_UNSENT:
            self._wait()
        if self._wait or self._bytes + len(text) <= MOST_UNSENT:
            self._unsent.append(bytes(text))
            self._bytes += len(text)
        return len(text)

    def take(self) -> str:
        pieces, self._bytes = [self._unsent.popleft() for _ in range(len(self._unsent))], 0
        return b"".join(pieces).decode(errors="replace")


def write_files(files: Files, folder: Path) -> None:
    for name, data in files.items():
        with suppress(OSError):  # if the solver needs it, it will say so
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


def serve(
    receive: Callable[[], Any],
    send: Callable[[str], object],
    printed: UnsentPrints,
    new_play: Callable[[Maze, Solver, Watcher], Play],
    folder: Path | None,
    keyboard: bool = False,
) -> NoReturn:
    """With a folder, it plays the solvers in there, and as in grading."""
    if folder:
        time.sleep = no_sleep  # our own modules took their `sleep` before
    guard = Guard() if folder else None

    @cache
    def load(name: str, path: str) -> SolverFile:
        return replace(find_solver(Path(path), folder or Path()), name=name)

    def play_one(job: Job) -> None:
        choice.ask_for(job.language)
        renew_streams(printed, keyboard)
        sent = Progress()

        def news() -> News:
            nonlocal sent
            record, sent = play.record.since(sent)
            return News(record, printed.take(), play.seen_at, play.player.map is not None)

        def show(record: Record) -> None:
            send(packed(news()))
            watcher.lead = receive()

        watcher = Watcher(show, job.lead, job.traces, stalls_after=job.stalls_after)
        solver = load(*job.solver) if isinstance(job.solver, tuple) else job.solver
        play = new_play(job.maze, solver, watcher)
        if guard:
            os.chdir(solver.path.parent)
            guard.end_run = lambda words: play.player.end(Outcome.ERROR, words)
        send(packed(Began()))
        result = replace(play.result(), record=Record())
        if words := guard and guard.changed_class():
            result = replace(result, outcome=Outcome.ERROR, message=f"{solver.name}: {words}")
        is_clean = not (play.left_running or words)
        send(packed(Ended(news(), result, is_clean, play.player.has_called, play.lacks)))

    while True:
        try:
            play_one(receive())
        except BadInput as refusal:
            why = without_folders(str(refusal)) if folder else str(refusal)
            send(packed(Refused(why, refusal.mistake)))
