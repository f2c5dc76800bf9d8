"""Right solvers, as learners write them. What passes at Start passes in grading."""
# ruff: noqa: E501

import csv

import pytest

from mazesim import Maze, load, run
from mazesim.actions.start import conclude
from mazesim.core.settings import Settings
from mazesim.running.hosts.process import ProcessHost
from mazesim.running.solver import find_solver
from mazesim.workbook.build import workbook
from tests.support.commands import answer
from tests.support.making import FREES_LONG_CHAINS, IMPORTS, solver_file

MAZE = Maze.from_text("#####\n#S..#\n###.#\n#F..#\n#####", at="B2")
SEARCH = """
def MyFindExit():
    for d in (1, 2, 3, 4):
        if Can_I_Move(d) and Was_I_Here(d) == -1:
            STEP
            Move(d)
            MyFindExit()
            Move((d + 1) % 4 + 1)
"""


def search(top="", step="pass", end="", imports=IMPORTS):
    return f"{imports}{top}\n{SEARCH.replace('STEP', step)}{end}\n"


def route(code, top=""):
    return f"{IMPORTS}WAY = [1, 1, 2, 2, 3, 3]\n{top}\n{code}\n"


STYLES = {
    "plain": search(),
    "star": search(imports="from mazesim import *\n"),
    "dotted": search(imports="import mazesim as m\nCan_I_Move, Was_I_Here = m.Can_I_Move, m.Was_I_Here\nMove = m.Move\n"),
    "player": search("from mazesim.player import Cell"),
    "all of player": search(imports="from mazesim.player import *\n"),
    "dir": search("import mazesim, mazesim.robot\nprint(dir(mazesim), dir(mazesim.robot))"),
    "version": search("import mazesim\nprint(mazesim.__version__, Move.__doc__)"),
    "cls": search("import os", "os.system('cls' if os.name == 'nt' else 'clear')"),
    "cls by subprocess": search("import subprocess", "subprocess.run('cls', shell=True)"),
    "pause": search("import os", end="MyFindExit()\nos.system('pause')"),
    "sleep": search("import time", "time.sleep(0.01)"),
    "from sleep": search("from time import sleep", "sleep(0.01)"),
    "timer": search("import time\nBEGAN = time.time()", "print(time.perf_counter(), time.ctime())"),
    "date": search("from datetime import datetime", "print(datetime.now())"),
    "breakpoint": search(step="breakpoint()"),
    "own call": search(end="MyFindExit()"),
    "last input": search(end="MyFindExit()\ninput('Press Enter')"),
    "kept input": search(end="MyFindExit()\nkey = input()\nprint('Bye')"),
    "first input": search("input('Press Enter to begin')"),
    "exit": search(end="MyFindExit()\nexit()"),
    "sys exit": search("import sys", end="def main():\n    MyFindExit()\nsys.exit(main())"),
    "main": search(end="def main():\n    print('Go')\n    MyFindExit()\n    input()\nmain()"),
    "main sets up": search(step="READY", end="def main():\n    global READY\n    READY = 1\n    go()\ndef go():\n    MyFindExit()\nmain()"),
    "guarded": search(end="if __name__ == '__main__':\n    MyFindExit()"),
    "start": search(end="if __name__ == '__main__':\n    from mazesim import start\n    start(MyFindExit)"),
    "mutual": search("def deeper():\n    MyFindExit()").replace("  MyFindExit()\n            Move", "  deeper()\n            Move"),
    "argparse": search("import argparse\nargparse.ArgumentParser().parse_args()"),
    "argv": search("import sys\nassert len(sys.argv) == 1"),
    "own queue": search("import queue", "queue.MINE"),
    "own package": search("from tools.ways import BACK", "BACK[d]"),
    "data": search("from pathlib import Path\nPath(__file__).with_name('ways.txt').read_text()"),
    "log file": search(step="print(d, file=open('log.txt', 'a'))"),
    "logging": search("import logging\nlogging.basicConfig(level=10)", "logging.info(d)"),
    "colours": search(step="print('\\033[31mШаг 🐭\\033[0m', flush=True)"),
    "stderr": search("import sys", "sys.stderr.write('step')"),
    "reconfigure": search("import sys\nsys.stdout.reconfigure(encoding='utf-8')"),
    "recursion limit": search("import sys\nsys.setrecursionlimit(10**6)"),
    "random": search("import random", "random.shuffle([1, 2])"),
    "cyrillic": search("шаги = []", "шаги.append(d)"),
    "windows lines": "\ufeff" + search().replace("\n", "\r\n"),
    "tabs": search().replace("    ", "\t"),
    "future": search(imports=f"from __future__ import annotations\n{IMPORTS}x: Unknown = 1"),
    "optional library": search("try:\n    import colorama9\nexcept ImportError:\n    pass"),
    "notes": search("from mazesim import Label, Paint, Where_Am_I", "Label(Where_Am_I()); Paint('red')"),
    "map": search("from mazesim import Get_Map", "Get_Map().start"),
    "thinks": search("import time", "sum(i for i in range(10**5))"),
    "lambda": route("MyFindExit = lambda: [*map(Move, WAY)]"),
    "method": route("class Mouse:\n    def go(self):\n        for d in WAY: Move(d)\nMyFindExit = Mouse().go"),
    "dataclass": route("@dataclass\nclass Step:\n    d: int\ndef MyFindExit():\n    for s in map(Step, WAY): Move(s.d)", "from dataclasses import dataclass"),
    "enum": route("D = IntEnum('D', 'R D L U')\ndef MyFindExit():\n    for d in WAY: Move(D(d))", "from enum import IntEnum"),
    "catches all": route("def MyFindExit():\n    for d in WAY:\n        try: Move(d)\n        except: pass"),
    "deep cache": route("@cache\ndef deep(n): return n and deep(n - 1)\ndef MyFindExit():\n    deep(300)\n    for d in WAY: Move(d)", "from functools import cache"),
    "long chains": search(FREES_LONG_CHAINS),
    "robot": "from mazesim.robot import *\ndef MyFindExit():\n    while True:\n        while wall_ahead(): turn_right()\n        forward()",
}  # fmt: skip
OTHER_FILES = {"queue.py": "MINE = 1", "tools/ways.py": "BACK = 0, 3, 4, 1, 2", "ways.txt": "1"}


def marks(here, *words):
    answer("grade", "class", "--mazes", "c.xlsx", *words, "--out", "g.csv")
    return list(csv.DictReader((here / "g.csv").read_text("utf-8-sig").splitlines()))


def write_lessons(here, names, **settings):
    rows = {name: {"Solver": f"{name}.py", **settings} for name in names}
    (here / "c.xlsx").write_bytes(
        workbook(dict.fromkeys(names, MAZE), Settings(), False, sheet_settings=rows)
    )


def test_each_style_passes_both_at_start_and_in_grading(sandbox, here):
    assert len(STYLES) >= 50
    names = {f"style {number}": name for number, name in enumerate(STYLES)}
    for file, text in (
        {f"{n}.py": STYLES[name] for n, name in names.items()} | OTHER_FILES
    ).items():
        (path := here / "class/Ann" / file).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    write_lessons(here, names)
    lesson = load("c.xlsx", sheet="style 0")
    with ProcessHost(folder=here) as host:
        solvers = {name: find_solver(f"class/Ann/{n}.py") for n, name in names.items()}
        answers = {name: conclude(run(lesson, s, host), s, host) for name, s in solvers.items()}
    assert {name: each.text for name, each in answers.items() if not each.good} == {}
    for where in ("--sandbox", "--no-sandbox"):
        (row,) = marks(here, where)
        assert [name for n, name in names.items() if row[n] != "passed"] == [], row["First failure"]


@pytest.mark.parametrize("where", ["--sandbox", "--no-sandbox"])
def test_a_sleep_takes_no_time_and_the_lessons_own_limit_holds(sandbox, here, where):
    write_lessons(here, ["a"], StallSeconds="0.6")
    body = "time.sleep(60)\nfor d in (1, 1, 2, 2, 3, 3): Move(d)"
    solver_file("class/Ann/a.py", body, "import time\n")
    solver_file("class/Bob/a.py", "while True: time.sleep(1)", "import time\n")
    graded = marks(here, where)
    assert [row["a"] for row in graded] == ["passed", "stalled"]
    assert "no move for 0.6 s" in graded[1]["First failure"]
    assert graded[1]["Command that repeats it"].endswith("--sandbox") == (where == "--sandbox")


def test_each_sheet_that_is_named_is_graded_and_a_library_gets_a_remark(sandbox, here):
    write_lessons(here, "abc")
    for name in "abc":
        solver_file(f"class/Ann/{name}.py", "pass", "import numpy\n")
    (row,) = marks(here, "--sheet", "a", "--sheet", "c", "--sheet", "a")
    assert (row["Of"], row["a"], row["c"]) == ("2", "error", "error")
    assert "It needs numpy" in row["Remarks"] and "--no-sandbox" in row["Remarks"]
