"""Mazes, workbooks, solver files and commands for tests."""

import json
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import openpyxl

from mazesim.core.cells import Cell
from mazesim.workbook.paint import is_paint
from mazesim.workbook.settings import WorkbookSettings
from mazesim.workbook.xlsx.reader import open_book

ROOT = Path(__file__).parents[2]
IMPORTS = "from mazesim import Can_I_Move, Move, Was_I_Here, dDown, dLeft, dRight, dUp\n"

# From C3 the exit is seen at C7, after 8 moves.
SPIRAL = """
    #######
    #...#.#
    ###.#.#
    #...#.#
    #.###.#
    #......
    #######
"""
# 12 moves from S to F, though they are only 4 apart round the outside.
HOOK = """
    #S#F###
    #.#...#
    #.###.#
    #.....#
    #######
"""


def lines(drawing):
    return dedent(drawing).strip("\n").splitlines()


def cells(drawing, at="B2", wall=1, floor=None):
    """A drawing's values by cell name."""
    top, left = Cell.parse(at).place
    values = {"#": wall, ".": floor, " ": None}
    return {
        Cell(row, col): values.get(symbol, symbol)
        for row, line in enumerate(lines(drawing), top)
        for col, symbol in enumerate(line, left)
        if values.get(symbol, symbol) is not None
    }


def workbook(path, values, active="C3", settings=None, edit=None):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Maze"
    for name, value in values.items():
        sheet[name] = value
    selection = sheet.sheet_view.selection[0]
    selection.activeCell = selection.sqref = active
    if settings:
        rows = book.create_sheet("Settings")
        for row in settings.items():
            rows.append(row)
    if edit:
        edit(sheet)
    book.save(path)
    return path


def painted_cells(sheet):
    coloured = (cell for row in sheet.iter_rows() for cell in row if cell.fill.patternType)
    return {
        cell.coordinate
        for cell in coloured
        if cell.fill.fgColor.type == "rgb" and is_paint(int(cell.fill.fgColor.rgb[-6:], 16))
    }


def solver_text(body, top=""):
    """A solver whose body begins on line 3, if nothing is put on top."""
    indented = "".join(f"    {line}\n" for line in lines(body))
    return f"{IMPORTS}{dedent(top)}def MyFindExit():\n{indented}"


def solver_file(path, body, top=""):
    (path := Path(path)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(solver_text(body, top), encoding="utf-8")
    return path


def mazesim(*words, **options):
    """Run the command, as a user would."""
    command = [sys.executable, "-m", "mazesim", *map(str, words)]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 180} | options
    done = subprocess.run(command, stdin=subprocess.DEVNULL, **options)
    assert "Traceback" not in str(done.stderr), done.stderr
    return done


def answer(*words, status=0):
    done = mazesim(*words, "--json")
    assert done.returncode == status, done.stderr + done.stdout
    return json.loads(done.stdout)


def refusal(*words):
    done = mazesim(*words)
    assert done.returncode == 2, done.stdout
    return done.stderr


def eventually(condition, seconds=60):
    """Calc serves requests before keys and repaints, so rest as long as each asking took."""
    deadline = time.monotonic() + seconds
    while True:
        asked = time.monotonic()
        if value := condition():
            return value
        assert asked < deadline, "it never happened"
        time.sleep(max(time.monotonic() - asked, 0.02))


def maze_sheets(path):
    return open_book(path).maze_sheets()


def settings_from(table, names):
    """Of a workbook that has these rows in Sheet settings."""
    sheets = list(dict.fromkeys([*names, "Sheet settings"]))
    return WorkbookSettings(sheets, lambda name, _: table if name == "Sheet settings" else ())


# Python frees each by recursion, which a browser's small stack could not take.
FREES_LONG_CHAINS = """
from collections import deque
class Node:
    def __init__(self, parent): self.parent = parent
for link in Node, Exception, lambda a: (a,), lambda a: Node(deque([{1: a}])), lambda a: lambda: a:
    chain = None
    for _ in range(60_000): chain = link(chain)
"""
