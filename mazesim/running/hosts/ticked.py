"""A run in Pyodide, which has no threads and cannot be spoken to while it works.

JavaScript sends Python a signal many times a second. Its handler does what a watching thread does
elsewhere. Only one long calculation inside C keeps it out, and JavaScript then ends that Python.
"""

import io
import os
import signal
import sys
from collections.abc import Callable
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from mazesim.core.engine import RunOver
from mazesim.core.maze import Maze
from mazesim.core.record import Progress
from mazesim.core.result import Result
from mazesim.running.hosts.journal import EXACT_BEATS, Tell, entry
from mazesim.running.hosts.watchdog import Watchdog, most_silence
from mazesim.running.inspection import frames
from mazesim.running.inspection.threads_and_hooks import harmless_hooks
from mazesim.running.play import Play
from mazesim.running.process_state import load_all_parts, renew_streams
from mazesim.running.solver import Solver
from mazesim.running.watching import Watcher

MOST_CATCHES = 20  # of the error that ends a run, by a bare `except`
FEWEST_IDLE_TICKS = 3  # one or two long ones may mean that the whole computer was held up
MOST_SENT_BEATS = 2_000_000
MONITOR = 4  # a number for sys.monitoring that no other tool takes

load_all_parts()  # into the snapshot, from which each Pyodide starts
_monitoring: Any = getattr(sys, "monitoring", None)  # Pyodide has it; Python 3.11 does not
_ticked: list["TickedPlay"] = []  # the one that is going on, unless it is being shown


def listen(tick_signal: int) -> None:
    frames.library_folders()  # a tick needs them, and sysconfig breaks if one comes as it starts
    harmless_hooks.append(_tick)
    signal.signal(tick_signal, _tick)


def _tick(number: int, frame: FrameType | None) -> None:
    if _ticked:
        _without_ticks(lambda play: play.tick(frame))


def _without_ticks(work: Callable[["TickedPlay"], None]) -> None:
    """No context manager: a solver that is being forced out would be raised out of contextlib."""
    play = _ticked.pop()
    try:
        work(play)
    finally:
        _ticked.append(play)


class TickedPlay(Play):
    def play(self, module: ModuleType) -> None:
        stall, most, self._catches = self.player.maze.stall_seconds, self.watcher.most_seconds, 0
        self._watchdog = Watchdog(stall, most, stall / FEWEST_IDLE_TICKS, self.clock)
        try:
            _ticked.append(self)
            super().play(module)
        finally:
            _ticked.clear()
            _monitoring.free_tool_id(MONITOR)  # no more forcing out

    def catch_up(self) -> None:
        _without_ticks(TickedPlay.show)

    def tick(self, frame: FrameType | None) -> None:
        self.seen_at = frames.users_line(frame) or self.seen_at
        if self.player.ending:
            _force_out()
        elif cause := self._watchdog.look(self.player.moves):
            self.cut_short(cause, frame)
            _force_out()
        else:
            self.show()

    def show(self) -> None:
        with self._watchdog.paused():
            self.watcher.show(self.record)

    def unwind(self) -> NoReturn:
        self._catches += 1
        if self._catches > MOST_CATCHES:
            _force_out()
        raise RunOver


class TickedHost:
    """The page's. It keeps the journal of a run outside Python."""

    def __init__(self, tell: Tell, tick_signal: int) -> None:
        self.tell, self.keeps_journal = tell, True
        listen(tick_signal)

    def __call__(self, maze: Maze, solver: Solver, watcher: Watcher) -> Result:
        renew_streams(io.FileIO(os.devnull, "w"))  # the record has what it prints
        return _PagePlay(maze, solver, watcher, self).result()


class _PagePlay(TickedPlay):
    def __init__(self, maze: Maze, solver: Solver, watcher: Watcher, host: TickedHost) -> None:
        watcher.lead = 1 if host.keeps_journal else None
        super().__init__(maze, solver, watcher)
        self._tell, self._keeps_journal, self._sent = host.tell, host.keeps_journal, Progress()

    def play(self, module: ModuleType) -> None:
        maze = self.player.maze
        self._tell(
            "began", {"entry": entry((maze, self.solver)), "mostSilence": most_silence(maze)}
        )
        super().play(module)
        self._tell("ended", None)

    def catch_up(self) -> None:
        news, sent = self.record.since(self._sent)
        if sent != self._sent and self.record.beats <= MOST_SENT_BEATS:
            self._sent = sent
            self._tell("entry", entry(news))
        if self.record.beats >= EXACT_BEATS:
            self.watcher.lead = None

    def tick(self, frame: FrameType | None) -> None:
        self._tell("alive", self.player.moves)
        super().tick(frame)

    def show(self) -> None:
        if self._keeps_journal:
            if not self.watcher.lead:
                self.catch_up()
            super().show()


def _force_out() -> None:
    """From now on each of the solver's lines raises, so that no `except` can hold it."""
    if _monitoring.get_tool(MONITOR) is None:
        _monitoring.use_tool_id(MONITOR, "mazesim")
        for event in (_monitoring.events.LINE, _monitoring.events.JUMP):
            _monitoring.register_callback(MONITOR, event, _raise_in_the_solver)
        _monitoring.set_events(MONITOR, _monitoring.events.LINE | _monitoring.events.JUMP)


def _raise_in_the_solver(code: CodeType, *where: int) -> None:
    """Our own calls, and the making of the result, go on undisturbed."""
    if not frames.is_ours(code.co_filename):
        outermost = [*frames.outward(sys._getframe(1))][-1]
        if outermost.f_back:  # then that is the call of the solver
            raise RunOver
