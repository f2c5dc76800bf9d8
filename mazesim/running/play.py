"""One run, from loading the solver to its result. It needs no thread: the hosts add those."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import copy_context
from traceback import walk_tb
from types import FrameType, ModuleType
from typing import TYPE_CHECKING

from mazesim.core.engine import Alarm, Observer, Player, RunOver
from mazesim.core.maze import Maze
from mazesim.core.record import Focus, Line, Record, Window
from mazesim.core.result import Outcome, Result
from mazesim.player import current_player
from mazesim.running import endings, process_state
from mazesim.running.inspection import frames
from mazesim.running.inspection.threads_and_hooks import ThreadsAndHooks
from mazesim.running.loop_proof.prover import LoopProver
from mazesim.running.solver import Solver, SolverFile, first_line, solver_name
from mazesim.running.watching import Stop, Watcher

if TYPE_CHECKING:
    from mazesim.running.referee.referee import Referee


class Play(Observer):
    clock: Callable[[], float] = time.monotonic  # by which it stalls
    seen_at: Line | None = None  # where its host last saw the solver
    left_running = False  # the solver could not be ended
    lacks = ""  # a library that the sandbox does not have

    def __init__(
        self, maze: Maze, solver: Solver, watcher: Watcher, record: Record | None = None
    ) -> None:
        self.solver, self.watcher, self.record = solver, watcher, record or Record()
        if isinstance(solver, SolverFile):
            self.record.sources[str(solver.path)] = solver.source.rstrip()
        frames.library_folders()  # now: a tick or another thread must not break into its first call
        self.player = Player(maze, self, self.record)
        self._recorder = None
        if focus := Focus() if watcher.traces is True else watcher.traces:
            from mazesim.running.tracing.recorder import Recorder

            self._recorder = Recorder(self.player, solver, focus)
        self._referee: Referee | None = None
        self._prover: LoopProver | None = None
        self._fault: BaseException | None = None  # for the caller: the solver is not to blame
        self._due, self._loaded = watcher.lead, False

    def result(self) -> Result:
        """Play the run."""
        recording = self._recorder.recording() if self._recorder else nullcontext()
        with process_state.for_a_run(self.solver, self.player) as module, recording:
            self.play(module)
        if self._fault:
            raise self._fault
        assert self.player.ending
        line, last = self.player.ending.line, self.record.last
        is_known = last and last.moments[0].calls and last.moments[0].calls[-1].line == line
        if line and not is_known and frames.OwnFiles(self.record.sources).keep(line.file):
            self.record.last = Window.of_line(line)
        has_raised = self.player.ending.outcome == Outcome.ERROR  # its hint must follow its words
        remark = self._referee.summary() if self._referee and not has_raised else ""
        return endings.result_of(self.player, solver_name(self.solver), remark, self._loaded)

    def play(self, module: ModuleType) -> None:
        """In the caller's own thread, where nothing can end a stall. A file loads into `module`."""
        copy_context().run(self.to_the_end, module, threading.get_ident())

    def catch_up(self) -> None:
        """In the solver's thread, once the solver is as far ahead as the watcher allows."""
        try:
            self.watcher.show(self.record)
        except Stop:
            self.player.end(Outcome.STOPPED, endings.stopped(self.player).words)

    def to_the_end(self, module: ModuleType, caller: int) -> None:
        """`caller` is the thread that waits for it."""
        player, solver, recorder = self.player, self.solver, self._recorder
        process_state.inside_a_run.set(True)
        with suppress(Exception):  # then there is no proof, and the run goes on
            is_private = isinstance(solver, SolverFile) and not solver.imports_others
            hooks = ThreadsAndHooks(caller, is_private)
            self._prover = LoopProver(player, hooks, self.watcher.stalls_after)
        try:
            if recorder:
                recorder.begin()
            if isinstance(file := solver, SolverFile):
                frames.enter_solver(lambda: exec(file.code, vars(module)))
            with self._not_the_solvers_fault():
                function = solver.entry_in(module) if isinstance(solver, SolverFile) else solver
                if player.maze.rules.strict:
                    from mazesim.running.referee.referee import Referee

                    self._referee = Referee(player, function)
            self._loaded = True
            current_player.set(player)
            if not player.ending:
                if recorder:
                    recorder.before_entry()
                frames.enter_solver(function)
            if recorder and not player.ending:
                recorder.keep_the_end(None)
            player.decide(endings.gave_up(player))
        except BaseException as error:
            if not (player.ending or isinstance(error, RunOver)):
                if recorder:
                    numbers = dict(walk_tb(error.__traceback__))
                    recorder.keep_the_end([*reversed(numbers)], numbers)
                    recorder.end()
                player.decide(endings.raised(player, error))
            self.after_unwinding(error)
        finally:
            if recorder:
                recorder.end()

    def cut_short(self, cause: endings.Cause, frame: FrameType | None) -> None:
        """For a host that ends the run while the solver is at work in this frame."""
        line, stack = self.seen_at or first_line(self.solver), [*frames.outward(frame)]
        if self._recorder and line:  # the solver may have gone on since its line was seen
            own = [each for each in stack if each.f_code.co_filename == line.file]
            self._recorder.keep_the_end(stack, dict.fromkeys(own[:1], line.number), by_itself=False)
        self.player.decide(cause(self.player)._replace(line=line))

    def after_unwinding(self, error: BaseException) -> None:
        """For a host that has something to do with the error that took the solver out."""

    # These run inside the solver's own calls, where a fault of ours would pass for its.

    def before_move(self, direction: int) -> Alarm:
        frame, alarm = sys._getframe(), Alarm(self.player.move_limit)
        if self._referee:
            with self._not_the_solvers_fault():
                self._referee.judge(frame)
        try:
            alarm = self._prover.before_move(frame, direction) if self._prover else alarm
        except Exception:
            self._prover = None
        if self._recorder:
            alarm = alarm._replace(moves=min(alarm.moves, self._recorder.before_move(frame)))
        return alarm._replace(moves=0) if self._referee or self._due is not None else alarm

    def after_move(self) -> None:
        if self._recorder:
            self._recorder.after_beat(sys._getframe())
        if self._due is not None and self.record.beats >= self._due:
            with self._not_the_solvers_fault():
                self.catch_up()
            self._due = self.watcher.lead and self.record.beats + self.watcher.lead

    def after_note(self) -> None:
        if self._recorder:
            self._recorder.after_note(sys._getframe())
        self.after_move()

    after_turn = after_move

    def at_the_end(self) -> Line | None:
        if self._recorder:
            self._recorder.keep_the_end(frames.outward(sys._getframe()))
        return frames.users_line(sys._getframe())

    @contextmanager
    def _not_the_solvers_fault(self) -> Iterator[None]:
        try:
            yield
        except Exception as fault:
            self._fault = fault
            self.player.end(Outcome.STOPPED, str(fault))
