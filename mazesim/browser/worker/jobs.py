"""What the page can ask of mazesim. Questions and answers are JSON.

What a first run does not need is imported late: a module takes far more room in the snapshot.
"""

import json
import pickle
import random
import shutil
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import mazesim
from mazesim.actions import lessons
from mazesim.actions.answer import Answer
from mazesim.actions.new_sheets import new_maze
from mazesim.actions.start import conclude
from mazesim.actions.timeline import MOMENTS, NOT_THE_SAME, again_in, made_again
from mazesim.browser.sheet import LARGEST, Sheet
from mazesim.browser.worker.previews import Previews
from mazesim.core.cells import Rect
from mazesim.core.maze import Maze
from mazesim.core.record import Focus, Line, Record
from mazesim.core.result import Result
from mazesim.core.route import shortest_path
from mazesim.errors import BadInput
from mazesim.files import damage_refused
from mazesim.language import tr
from mazesim.language.choice import ask_for
from mazesim.running.hosts import run
from mazesim.running.hosts.journal import result_in
from mazesim.running.hosts.ticked import TickedHost
from mazesim.running.imports import needed_by
from mazesim.running.no_terminal import do_without_a_terminal
from mazesim.running.solver import Solver, SolverFile, find_solver
from mazesim.running.watching import Watcher
from mazesim.views.replay import file_data, file_names, run_data, window_data

Json = dict[str, Any]


def _start_by_a_call(solver: object) -> None:
    raise BadInput(tr("In this page, start() is not needed. Take that call out, and press Start."))


class Jobs:
    """Each public method is a job. `journal` is that of a worker which died of the same job."""

    def __init__(self, post: Callable[[str], None], tick_signal: int, language: str) -> None:
        ask_for(language)
        random.seed()  # or every page would go on from the one in the snapshot
        self._post, self._folder = post, Path.home() / "work"
        self._host = TickedHost(self._tell, tick_signal)
        mazesim.start = _start_by_a_call  # the real one needs a spreadsheet program
        do_without_a_terminal()

    def __call__(self, job: str, question: str) -> None:
        try:
            self._tell("answer", getattr(self, job)(**json.loads(question)))
        except BadInput as refusal:
            mistake = refusal.mistake
            at = (Path(mistake.file).name, mistake.line) if mistake else None
            self._tell("refusal", {"message": str(refusal), "at": at})

    def start(
        self, sheet: Json, files: Json, solver: str, area: list[int], journal: Json | None = None
    ) -> Json:
        """Run the solver on the sheet and, if that is a lesson, on its variants."""
        found, drawn, rect = self._solver(solver, files), Sheet(**sheet), Rect(*area)
        maze, film = drawn.maze(), Json()

        def show(first: Result) -> None:
            film.update(run_data(first, rect), packed=_packed(first.record))
            if maze.lesson:
                self._tell("preview", film)

        previews = Previews(self._tell, maze, rect)
        watcher = Watcher(previews.offer, traces=Focus(0, MOMENTS, pauses=True))
        played = self._play(drawn, maze, found, journal, watcher, show)
        return _as_json(played, found, files) | {"film": film}

    def window(
        self,
        sheet: Json,
        files: Json,
        solver: str,
        packed: str,
        start: int,
        seeks: list[tuple[str, int]] | None,
        journal: Json | None = None,
    ) -> Json:
        """More lines of a run that has been made. `seeks` are the breakpoints."""
        found, first = self._solver(solver, files), pickle.loads(b64decode(packed))
        paths = {name: file for file, name in file_names(first.sources).items()}
        lines = (Line(paths.get(name, str(self._folder / name)), n) for name, n in seeks or ())
        again = again_in(self._host, Sheet(**sheet).maze(), found, Watcher())
        self._host.keeps_journal = False
        sought = None if seeks is None else frozenset(lines)
        second = None if journal else made_again(first, again, start, sought)
        if not (second and second.window):
            raise BadInput(tr(NOT_THE_SAME))
        sources = first.sources | second.sources
        return {"window": window_data(second.window, sources), "files": file_data(sources)}

    def check(self, sheet: Json, files: Json, solver: str, journal: Json | None = None) -> Json:
        from mazesim.actions.check import check_sheet, has_own_mazes

        found, drawn = self._solver(solver, files), Sheet(**sheet)
        if has_own_mazes(settings := drawn.all_settings()):
            return self.judge(sheet, files, solver, journal)
        say, self._host.keeps_journal = partial(self._tell, "progress"), False
        lost = result_in(**journal) if journal else None
        answer = check_sheet(drawn.maze, settings, found, self._host, say, lost=lost)
        return _as_json(answer, found, files)

    def judge(self, sheet: Json, files: Json, solver: str, journal: Json | None = None) -> Json:
        """Whether the solver passes a lesson. No run is shown."""
        from mazesim.actions.check import about_a_lesson

        found, drawn = self._solver(solver, files), Sheet(**sheet)
        played = self._play(drawn, drawn.maze(), found, journal)
        return _as_json(about_a_lesson(played, found), found, files)

    def line_up(self, sheet: Json, solver: str) -> list[str]:
        from mazesim.actions.racing.racers import line_up

        (drawn := Sheet(**sheet)).maze()  # a fault in it is told once, not for each solver
        return line_up(drawn.all_settings().race, solver)

    def racer(self, sheet: Json, files: Json, solver: str, journal: Json | None = None) -> Json:
        from mazesim.actions.racing.racers import NO_LEAGUE, league_of
        from mazesim.browser.worker.races import claim_of

        if journal:
            return claim_of(result_in(**journal), NO_LEAGUE)
        found, self._host.keeps_journal = self._solver(solver, files), True
        result = run(Sheet(**sheet).maze(), found, self._host)
        self._host.keeps_journal = False  # the referee's run must not pass for this one
        return claim_of(result, league_of([result], lambda maze: run(maze, found, self._host)))

    def race(self, sheet: Json, claims: list[tuple[str, Any]]) -> Json:
        from mazesim.browser.worker.races import race_of

        return race_of(Sheet(**sheet).maze(), claims)

    def hint(self, sheet: Json, shown: int) -> Json:
        answer = lessons.hint(Sheet(**sheet).all_settings().lesson, shown)
        return {"title": answer.title, "message": answer.text}

    def route(self, sheet: Json) -> Json:
        route = shortest_path(Sheet(**sheet).maze())
        return {"message": route.message, "route": [cell.place for cell in route.path]}

    def new_maze(self, wanted: Json, floors: int, terrain: bool) -> Json:
        def check_room(rows: int, cols: int) -> None:
            if rows >= LARGEST.bottom or (cols + 2) * floors > LARGEST.right:
                raise BadInput(
                    tr("That is too big for a page, whose sheets end at {end}.", end=LARGEST.last)
                )

        return asdict(Sheet.of_maze(*new_maze(wanted, check_room, floors, terrain)))

    def check_settings(self, sheet: Json) -> None:
        Sheet(**sheet).all_settings()

    def pasted(self, text: str = "", cells: list[Any] | None = None) -> Json:
        from mazesim.browser.pasting import TableCell, pasted_table, pasted_text

        return asdict(pasted_table([*map(TableCell._make, cells)]) if cells else pasted_text(text))

    def open(self, name: str, data: str, here: list[Json]) -> Json:
        """The sheets or the solvers in a file. `here` are the sheets that the page has."""
        from mazesim.actions.load import OTHER_WORKBOOKS, PICTURE, READABLE, XLSX
        from mazesim.browser.worker.code_files import code_in

        path = self._emptied_folder() / Path(name).name
        kind = READABLE.get(path.suffix.lower())
        if kind in (OTHER_WORKBOOKS, PICTURE):  # they need other libraries
            raise BadInput(
                tr("{name}: A page cannot read this kind. Save it as .xlsx or .csv.", name=name)
            )
        path.write_bytes(b64decode(data))
        if path.suffix.lower() in (".py", ".zip"):
            return {"code": code_in(path)}
        from mazesim.browser.opening import open_file, twins_of  # late: it loads openpyxl

        opened = open_file(path)
        return asdict(opened) | {
            "twins": twins_of(opened.sheets, [Sheet(**sheet) for sheet in here]),
            "book": f"{crc32(data.encode())}-{len(data)}/{path.name}" * (kind == XLSX),
        }

    def patched(self, data: str, sheets: list[Json], deleted: list[str], front: int) -> Json:
        from mazesim.browser.patching import patched

        with damage_refused():
            saved, notes = patched(b64decode(data), [Sheet(**s) for s in sheets], deleted, front)
        return {"data": b64encode(saved).decode(), "notes": notes}

    def workbook(self, sheets: list[Json], solver: str) -> str:
        from mazesim.browser.saving import as_workbook

        return b64encode(as_workbook([Sheet(**sheet) for sheet in sheets], solver)).decode()

    def zip(self, files: dict[str, str], starters: list[str]) -> str:
        from mazesim.browser.worker.code_files import zipped

        return b64encode(zipped(files, starters)).decode()

    def _play(
        self,
        sheet: Sheet,
        maze: Maze,
        solver: SolverFile,
        journal: Json | None,
        watcher: Watcher | None = None,
        show: Callable[[Result], None] = lambda first: None,
    ) -> Answer:
        """The journal's run killed its worker, and so must not be made again."""
        lost, self._host.keeps_journal = result_in(**journal) if journal else None, True

        def host(maze: Maze, solver: Solver, watcher: Watcher) -> Result:
            return lost if lost and lost.maze == maze else self._host(maze, solver, watcher)

        show(first := run(maze, solver, host, watcher))
        variants = [lost.maze] if lost else None
        return conclude(first, solver, host, sheet.all_settings(), variants=variants)

    def _solver(self, name: str, files: dict[str, str]) -> SolverFile:
        folder = self._emptied_folder()
        for each, text in files.items():
            (folder / each).write_bytes(text.encode(errors="replace"))
        return find_solver(name, folder)

    def _emptied_folder(self) -> Path:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        return self._folder

    def _tell(self, kind: str, news: object) -> None:
        self._post(json.dumps([kind, news], separators=(",", ":")))


def _packed(record: Record) -> str:
    """What a run that is made again must agree with. The page keeps it, for any worker."""
    return b64encode(pickle.dumps(replace(record, window=None))).decode()


def _as_json(answer: Answer, solver: SolverFile, files: Json) -> Json:
    """A verdict holds for the text of the files that it `needs`."""
    told: Json = {"title": answer.title, "message": answer.text, "good": answer.good}
    if answer.sheet:
        told["sheet"] = asdict(Sheet.of_maze(*answer.sheet))
    if answer.verdict:
        told |= {"passed": answer.verdict.passed, "needs": needed_by(solver.name, files)}
    return told
