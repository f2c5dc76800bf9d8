"""What a format is asked for, and what it answers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce

from mazesim.core.cells import Cell, Rect
from mazesim.core.maze import Maze
from mazesim.core.settings import Settings
from mazesim.errors import BadInput
from mazesim.language import tr, tr_later
from mazesim.language.commands import quoted
from mazesim.language.messages import sentences
from mazesim.reading.borders import Lines
from mazesim.reading.candidates import Candidates
from mazesim.reading.drawing import Drawing
from mazesim.reading.legend import Sketch, sample_of
from mazesim.reading.mazes import Reading, read_maze
from mazesim.reading.outline import cut_drawing
from mazesim.reading.ranking import NoMaze, ranked

MOST_SHEETS_TRIED, MOST_CELLS_TRIED = 12, 1_000_000  # so that a refusal stays quick
_PLACES = ("rect", "start", "finishes", "floors", "borders")


@dataclass(frozen=True)
class Request:
    sheet: str | None = None
    reading: Reading = field(default_factory=Reading)


@dataclass(frozen=True)
class Source:
    """The values, fills and lines of a sheet or a file, and what else it knows."""

    drawing: Drawing
    rect: Rect | None = None  # where the format itself says what the maze's rectangle is
    sheet: str | None = None  # None: the file is not a workbook
    sheets: Callable[[], Sequence[str]] = tuple  # the others that may be meant
    other: Callable[[str], "Source"] | None = None  # one of those
    active: Cell | None = None
    settings: Settings = field(default_factory=Settings)
    cells_per_square: int = 1  # 2 where the file's thin walls became cells of their own
    lines: Callable[[], Lines] = Lines  # the borders of its cells
    fills: Callable[[], Drawing] = Drawing  # their colours as values, such as #1F3864
    start: Cell | None = None  # where the file says so, but no mark shows it
    finish: Sequence[Cell] = ()
    is_a_maze: bool = False  # its format holds nothing else
    unseen: str = ""  # what to say if its walls may be something that we cannot read
    blank: str = ""  # why it has no drawing, if that is known

    def maze(self, file_name: str | None, reading: Reading, rules: Mapping[str, object]) -> Maze:
        """The maze in it. The user's options beat its Settings."""
        name = file_name or self.sheet or ""
        if file_name and self.sheet:
            name = tr("{file}, sheet {sheet}", file=file_name, sheet=self.sheet)
        with_options = self.settings.rules.changed(**rules)  # a fault in these is not the file's
        reading = replace(reading, exit_condition=with_options.exit_condition)
        try:
            maze = read_maze(
                self._candidates(reading),
                reading.as_settings(),
                rules=with_options,
                name=name,
                sheet=self.sheet,
                solver_setting=self.settings.solver,
                lesson=self.settings.lesson,
                cells_per_square=self.cells_per_square,
            )
        except NoMaze as refusal:
            where = file_name if self.blank else name
            raise BadInput(f"{where}: {sentences(str(refusal), self._advice(reading))}") from None
        except BadInput as refusal:
            raise BadInput(f"{name}: {refusal}") from None
        if not (value := self.settings.collect):
            return maze
        targets = frozenset(filter(maze.holds, self.drawing.find([value])))
        return replace(maze, targets=targets, collect=value)

    def holds_a_maze(self, reading: Reading) -> bool:
        """Though it may lack a start, or need an option."""
        try:
            return bool(ranked(self._candidates(reading)))
        except BadInput:
            return False

    def filled_walls(self, reading: Reading) -> list[Cell]:
        """The cells that are walls by their fill, in the likeliest reading."""
        try:
            best = ranked(candidates := self._candidates(reading))[0]
        except BadInput:
            return []
        samples = [*filter(None, map(sample_of, best.reading.wall))]
        fills = candidates.fills if samples else Drawing()
        return [*fills.cropped(best.reading.range).find(map(fills.value_at, samples))]

    def _candidates(self, given: Reading) -> Candidates:
        if self.blank:
            raise NoMaze(self.blank)
        reading = replace(
            given,
            range=given.range or self.settings.range or self.rect,
            wall=given.wall or self.settings.wall,
            start=given.start or self.start,
            finish=given.finish or self.finish,
            active=self.active,
            on_sheet=self.sheet is not None,
            terrain=self.settings.terrain if given.terrain is None else given.terrain,
            trusting=self.is_a_maze,
        )
        if self.settings.range_is_shared and not given.range:
            self._check_range_fits(reading)
        drawing = self.drawing
        if self.settings.collect and not reading.wall:  # or its cells would be walls
            drawing = drawing.without(self.settings.collect)
        return Candidates(drawing, reading, self.lines, self.fills, self.unseen)

    def _advice(self, reading: Reading) -> str:
        """Where there is no maze: the sheets that hold one, or else how to draw one."""
        names = [name for name in self.sheets() if name != self.sheet and reading.has_options]
        found, cells = [], 0
        for name in names[:MOST_SHEETS_TRIED]:
            if self.other and cells < MOST_CELLS_TRIED:
                with suppress(BadInput):
                    cells += (source := self.other(name)).drawing.size
                    found += [f"--sheet {quoted(name)}"] * source.holds_a_maze(reading)
        if found:
            options = reduce(lambda a, b: tr("{one} or {other}", one=a, other=b), found[:3])
            return tr("To read another sheet, pass {options}.", options=options)
        if self.blank:
            return tr("Name a sheet that holds a maze with --sheet.")
        if not reading.has_options:
            return tr("To draw a wall, type 1 in its cells, or drag across them.")
        return tr(
            "To draw a wall, type 1 in its cells, fill them with a dark colour, "
            "or give them a border that is thicker than the grid."
        )

    def _check_range_fits(self, reading: Reading) -> None:
        sketch = Sketch(self.drawing, reading.wall, bool(reading.terrain))
        if reading.range and (drawn := cut_drawing(sketch, reading.range)):
            words = tr_later(
                "The Range in Settings, {range}, holds for every sheet, and would cut off this "
                "one's drawing, {area}. Move it to a sheet named Sheet settings: type Sheet "
                "and Range in row 1, and below them a sheet's name and its range."
            )
            raise BadInput(tr(words, range=reading.range, area=drawn))


def reads_back(maze: Maze, drawing: Drawing, on_sheet: bool, lines: Lines | None = None) -> bool:
    """Whether a drawing that we are about to write would be read as this very maze."""
    reading = Reading(
        active=maze.start if on_sheet else None, on_sheet=on_sheet, terrain=bool(maze.costs)
    )
    try:
        again = read_maze(Candidates(drawing, reading, lambda: lines or Lines()))
    except BadInput:
        return False
    same_walls = again.grid(maze.rect) == maze.grid(maze.rect)
    return same_walls and all(getattr(again, each) == getattr(maze, each) for each in _PLACES)
