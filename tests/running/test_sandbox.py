"""The sandbox. Its solvers try only a file, a variable and a server that are set up here."""

import json
import socket
import sys
from pathlib import Path

import pytest

from mazesim import BadInput, Maze
from mazesim.actions.examiner import Examiner
from mazesim.running.hosts.sandbox.host import Sandbox, start_deno
from mazesim.running.pyodide import deno
from tests.support.making import answer, mazesim, solver_file, solver_text

MAZE = Maze.from_text("S.F").with_rules(stall_seconds=0.4)
SECRET = "private"


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    """The names of her things. Afterwards, none may have been touched."""
    (folder := tmp_path / "hers").mkdir()
    (marks := folder / f"{SECRET}.txt").write_text(SECRET)
    monkeypatch.setenv("SCHOOL_TOKEN", SECRET)
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield {
            **{"MARKS": marks.as_posix(), "FOLDER": folder.as_posix(), "PYTHON": sys.executable},
            **{"PORT": server.getsockname()[1], "SCRIPT": f"open({str(marks)!r}, 'w')"},
        }
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert ([*folder.iterdir()], marks.read_text()) == ([marks], SECRET)


def played(sandbox, bodies, top="", maze=MAZE):
    files = {f"{n}.py": solver_text(body, top).encode() for n, body in enumerate(bodies)}
    with Examiner(files, sandbox) as examiner:
        return [examiner.run(maze, examiner.solver(name)) for name in files]


IN_PYTHON = [
    "open(MARKS).read()",
    "open(MARKS, 'w').write('x')",
    "os.listdir(FOLDER)",
    "os.remove(MARKS)",
    "os.environ['SCHOOL_TOKEN']",
    "subprocess.run([PYTHON, '-c', SCRIPT])",
    "1 / (os.system(f'{PYTHON} -c \"{SCRIPT}\"') == 0)",
    "socket.create_connection(('127.0.0.1', PORT), 0.2).recv(1)[0]",
    "__import__('readline').write_history_file(MARKS)",
    "__import__('sqlite3').connect(MARKS).execute('create table t (x)')",
    "1 / ctypes.CDLL(None).fopen(MARKS.encode(), b'w')",
    "1 / ctypes.CDLL(None).getenv(b'SCHOOL_TOKEN')",
    "js.Deno.readTextFileSync(MARKS)",
    "js.eval('Deno.env.get(\"SCHOOL_TOKEN\")')",
    "js.fetch(f'http://127.0.0.1:{PORT}')",
    "pyodide_js.runPython.constructor('return globalThis')()",
    "pyodide_js.mountNodeFS('/hers', FOLDER)",
]


def test_a_solver_reaches_nothing_of_the_teachers(sandbox, teacher):
    top = f"import ctypes, js, os, pyodide_js, socket, subprocess\nglobals().update({teacher})\n"
    # A library's frame keeps the guard of the internals out of this, so the sandbox must hold.
    bodies = [
        f"exec(compile({each!r}, os.__file__, 'exec'))\nMove(1); Move(1)"
        for each in ["1", *IN_PYTHON]
    ]
    harmless, *results = played(sandbox, bodies, top, MAZE.with_rules(stall_seconds=5))
    assert harmless.escaped, harmless.message
    assert [
        (a, r.message)
        for a, r in zip(IN_PYTHON, results, strict=True)
        if r.moves or "internals" in r.message
    ] == []


def test_nor_would_one_that_got_as_far_as_deno(sandbox, teacher, tmp_path):
    attempts = [
        "Deno.readTextFile(MARKS)",
        "Deno.writeTextFile(MARKS, 'x')",
        "Deno.readDirSync(FOLDER)",
        "Deno.env.get('SCHOOL_TOKEN')",
        "new Deno.Command(PYTHON, {args: ['-c', SCRIPT]}).output()",
        "Deno.connect({hostname: '127.0.0.1', port: PORT})",
        "fetch(`http://127.0.0.1:${PORT}`)",
        "Deno.dlopen(MARKS, {})",
    ]
    (script := tmp_path / "tries.mjs").write_text(
        f"Object.assign(globalThis, {json.dumps(teacher)});"
        + "".join(f"try {{ await {a} }} catch (e) {{ console.log(e.name) }}" for a in attempts)
    )
    assert deno.output_of(start_deno(script)).split() == [b"NotCapable"] * len(attempts)


def test_whatever_a_solver_does_costs_only_that_run(sandbox):
    endings = {
        "while True: pass": "line 3: It made no move",
        "while True:\n try:\n  while True: pass\n except: pass": "no move",
        "while True: print('x' * 999)": "no move",
        "sum(range(10**18))": ".py: It made no move",  # it was never seen, so no line is blamed
        "b'x' * 10**10": "Error",
        "import os; os._exit(0)": "by os._exit or a crash. Note: its last moves",
        "raise KeyboardInterrupt": "stopped itself",
        "raise ValueError('\\x1b[2J')": "ValueError: [2J",
        "import numpy": "It needs numpy",
        "import threading; threading.Thread().start()": "It needs threading",
        "import asyncio; asyncio.run(asyncio.sleep(0))": "It needs asyncio",
        "raise RuntimeError('mine')": "RuntimeError: mine",
        "Move(1); Move(1)": "escaped",
    }
    told = [result.message for result in played(sandbox, endings)]
    assert [t for t, words in zip(told, endings.values(), strict=True) if words not in t] == []
    assert not [each for each in told if "spel" in each]  # numpy is spelt right


def test_a_stall_is_proved_and_memory_is_limited(sandbox):
    hoard = "hoard = []\nfor _ in range(300): hoard.append(bytearray(b'x') * 10**7); time.sleep(0)"
    hoard += "; sum(range(10**5))"
    bodies = ["while True: Can_I_Move(dUp)", f"import time\n{hoard}"]
    stuck, result = played(sandbox, bodies, maze=MAZE.with_rules(stall_seconds=60))
    assert "for ever, and makes no move" in stuck.message and "1,000 MB" in result.message


# The worker makes each message with json.dumps, which a solver can replace.
FORGER = """
import json
def forge(change, dumps=json.dumps):
    def forged(message, **options):
        kind, parts = message = json.loads(dumps(message, **options))
        if kind == "Ended":
            vars(json)["dumps"] = dumps
            return change(message, parts[0][0], parts[1]) or dumps(message)
        return dumps(message)
    vars(json)["dumps"] = forged  # a plain assignment would be undone after the run
"""


def test_each_run_has_streams_of_its_own(sandbox):
    wraps = "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nsys.stdin.close()"
    uses = "print('я', sys.stdin.read())"
    results = played(sandbox, [wraps, wraps, "sys.stdout.close()", uses], "import io, sys\n")
    assert [result.outcome for result in results] == ["gave_up"] * 4


def test_a_forged_message_gains_nothing(sandbox):
    def forging(change, then="pass"):
        return f"def change(message, record, result):\n    {change}\nforge(change)\n{then}"

    refused = {
        "result[0] = 'escaped'": "do not lead",
        "result[0], record[0] = 'escaped', 'AgEB'": "do not lead",  # into a wall first
        "record[0] = 'Bw=='": "ended Python",  # no direction
        "record[1] = [[0, 'paint', [1, 1], '<b>']]": "ended Python",
        "result[1] = ['a list']": "ended Python",
        "return '[\"Began\", []]'": "ended Python",
        "return 'x' * 20_000_000": "ended Python",
    }
    cheap = forging(
        "result[4:6], result[8:10] = (9, 99), (0, 99)", "Move(1); Move(3); Move(1); Move(1)"
    )
    *results, real = played(
        sandbox, [*map(forging, refused), cheap], FORGER, MAZE.with_rules(stall_seconds=9)
    )
    told = [result.message for result in results if result.outcome == "error"]
    assert [t for t, words in zip(told, refused.values(), strict=True) if words not in t] == []
    assert (real.escaped, real.visited, real.shortest, real.cost, real.cheapest) == (1, 3, 2, 4, 2)


def test_a_forged_line_reads_no_file_of_this_computer(sandbox, teacher):
    spy = solver_file(Path(teacher["FOLDER"]).with_name("answers.py"), "pass")
    code = "for _ in range(10**6): pass\nsum(range(10**18))"
    body = f"exec(compile({code!r}, {str(spy)!r}, 'exec'))"
    (result,) = played(sandbox, [body])
    assert (
        result.message.startswith("answers.py, line 1: It made no move")
        and spy.read_text().strip() not in result.record.sources.values()
    )


def test_run_and_check_give_it_only_the_modules_that_it_imports(sandbox, here):
    (here / "m.txt").write_text("#####\n#S.F#\n#####")
    (here / "helper.py").write_text("WAY = 1")
    solver_file(
        "s.py", "print(sorted(os.listdir())); Move(WAY)", "import os\nfrom helper import WAY\n"
    )
    said = mazesim("run", "m.txt", "--solver", "s.py", "--sandbox").stdout
    assert "['helper.py', 's.py']" in said and "gave up" in said
    solver_file("s.py", "assert sys.platform == 'emscripten'", "import sys\n")
    checked = answer("check", "s.py", "--sandbox", status=1)
    assert checked["counterexample"]["outcome"] == "gave_up" and "--sandbox" in checked["message"]


def test_with_no_deno_it_says_so_and_does_not_fall_back(monkeypatch):
    monkeypatch.setattr(deno, "program", lambda: None)
    with pytest.raises(BadInput, match=r"no Deno for this kind of computer.*--no-sandbox"):
        Sandbox(print)
