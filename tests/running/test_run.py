import math
import os
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import mazesim
from mazesim import BadInput, Can_I_Move, Maze, Move, dDown, dRight
from mazesim.language import catalogue, choice
from tests.support.making import SPIRAL, solver_file

MAZE = Maze.from_text(SPIRAL, at="B2", start="C3")


@pytest.mark.parametrize(
    ("body", "outcome", "words"),
    [
        ("Move(dRight)", "gave_up", "returned at D3, after 1 move."),
        (
            "Move(dRight)\nMove(dUp)",
            "hit_wall",
            "s.py, line 4: Move(dUp) walked into the wall at D2",
        ),
        (
            "Move(dRight)\n1 / 0",
            "error",
            "s.py, line 4: ZeroDivisionError: division by zero. The player stood at D3.",
        ),
        ("import random\nrandom.choice([])", "error", "s.py, line 4: IndexError"),
        ("raise SystemExit(0)", "error", "line 3: It called exit()"),
        ("raise KeyboardInterrupt", "error", "line 3: KeyboardInterrupt"),
        ("turn_left()", "error", "from mazesim.robot import"),
        ("MyFindExit()", "error", "RecursionError"),
        ("while True: Can_I_Move(1)", "stalled", "s.py, line 3: It made no move for 0.3 s"),
        ("import time\ntime.sleep(100)", "stalled", "line 4"),
        ("try: Move(dUp)\nexcept BaseException: Move(dRight)", "hit_wall", "C2"),
        ("while True:\n try: Move(dUp)\n except: pass", "hit_wall", "C2"),
        ("for _ in range(99): Move(dRight); Move(dLeft)", "move_limit", "its 7 moves"),
    ],
)
def test_outcomes(tmp_path, body, outcome, words):
    solver = solver_file(tmp_path / "s.py", body)
    result = mazesim.run(
        MAZE, solver, stall_seconds=0.3 if outcome == "stalled" else 60, iterations_limit=7
    )
    assert (result.outcome, words in result.message) == (outcome, True), result.message
    assert "engine.py" not in result.message and "run.py" not in result.message


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (b"def MyFindExit()\n  pass", "line 1: SyntaxError"),
        (b"def my_find_exit(): pass", "Rename my_find_exit to MyFindExit"),
        (b"def MyFindExit(maze): pass", "no arguments"),
        (b"def MyFindExit(): yield", "without yield"),
        ("# иду\ndef MyFindExit(): pass".encode("cp1251"), "UTF-8"),
        (None, "missing"),
    ],
)
def test_a_file_that_is_no_solver_is_bad_input(tmp_path, source, words):
    if source:
        (tmp_path / "s.py").write_bytes(source)
    with pytest.raises(BadInput, match=words):
        mazesim.run(MAZE, tmp_path / "s.py")


def test_a_syntax_error_in_a_neighbour_names_it_and_blames_no_maze(tmp_path):
    (tmp_path / "broken.py").write_text("\ndef oops(")
    message = mazesim.run(MAZE, solver_file(tmp_path / "s.py", "pass", "import broken\n")).message
    assert message.startswith("broken.py, line 2: SyntaxError") and "opening" not in message


def test_slips_in_the_call_point_to_load():
    for call in (lambda: mazesim.run("maze.txt"), lambda: mazesim.run(MAZE, start="C3")):
        with pytest.raises(BadInput, match=r"mazesim\.load"):
            call()


def test_calling_the_player_outside_a_run_explains_itself():
    with pytest.raises(RuntimeError, match="No run is going on"):
        Move(dRight)


def test_a_file_and_its_neighbours_are_loaded_afresh_and_leave_nothing_behind(tmp_path):
    solver = solver_file(tmp_path / "s.py", "import ways\nMove(ways.ALL.pop())")
    before = list(sys.path), sys.getrecursionlimit(), random.getstate()
    for way, outcome in ((1, "gave_up"), (1, "gave_up"), (4, "hit_wall")):
        (tmp_path / "ways.py").write_text(f"ALL = [{way}]")
        assert mazesim.run(MAZE, solver).outcome == outcome
    assert (sys.path, sys.getrecursionlimit(), random.getstate()) == before
    assert "ways" not in sys.modules


def test_a_recursive_search_has_room_in_a_long_maze():
    def search():
        for way in (1, 2, 3, 4):
            if Can_I_Move(way) and mazesim.Was_I_Here(way) == -1:
                Move(way)
                search()
                Move((way + 1) % 4 + 1)

    assert mazesim.run(mazesim.generate("spiral", 99, 99), search).moves > 4000


def test_threads_share_a_maze_and_not_a_player():
    together = threading.Barrier(2, timeout=30)

    def solver(*ways):
        return lambda: [(together.wait(), way and Move(way)) for way in ways]

    solvers = [solver(dRight, dRight, dDown), solver(0, dRight, 0)]
    with ThreadPoolExecutor(2) as pool:
        runs = pool.map(lambda each: mazesim.run(MAZE, each).end, solvers)
        assert list(runs) == ["E4", "D3"]


def test_randomness_is_seeded_for_each_run_also_in_threads():
    maze = mazesim.generate("braided", 15, 15)
    with ThreadPoolExecutor(4) as pool:
        runs = list(
            pool.map(lambda n: mazesim.run(maze, "random_mouse", seed=n % 2).steps, range(8))
        )
    assert len(set(runs[::2])) == len(set(runs[1::2])) == 1
    assert runs[0] != runs[1]


def test_a_run_leaves_the_callers_random_numbers_as_they_were():
    before = random.getstate()
    mazesim.run(MAZE, lambda: random.random())
    assert random.getstate() == before


def test_what_a_solver_assigns_in_a_standard_module_lasts_only_for_its_run(tmp_path):
    (tmp_path / "slips.py").write_text(
        "import os.path, random as r\nfrom queue import Queue\nQueue().put(r.choice([1]))\n"
        "r.seed = Queue.put = os.path.exists = 5\ndel r.choice\nsetattr(r, 'uniform', 5)"
    )
    body = "math.pi = math.three = 3\nsys.path = [*sys.path]\nMove(math.pi - 2)"
    solver = solver_file(tmp_path / "s.py", body, "import math, slips, sys\n")
    assert [mazesim.run(MAZE, solver).moves for _ in range(2)] == [1, 1]
    assert callable(os.path.exists) and random.uniform(1, 1) == 1
    assert math.pi > 3.14 and not hasattr(math, "three") and str(tmp_path) not in sys.path


def test_a_debugger_that_follows_one_thread_sees_the_solver():
    def solver():
        Move(dRight)

    seen, before = [], sys.gettrace()
    sys.settrace(lambda frame, *_: seen.append(frame.f_code))
    try:
        mazesim.run(MAZE, solver)
    finally:
        sys.settrace(before)
    assert solver.__code__ in seen


def test_in_russian_a_gettext_beside_the_solver_is_not_in_the_way(tmp_path, russian):
    catalogue.catalogue.cache_clear()
    (tmp_path / "gettext.py").write_text("")
    solver = solver_file(tmp_path / "s.py", "Move(1); Move(1)\n1 / 0", "import gettext\n")
    assert "s.py, строка 5: ZeroDivisionError" in mazesim.run(MAZE, solver).message


def test_the_budget_does_not_come_between_an_error_and_its_hint(tmp_path):
    def says_it(body):
        solver = solver_file(tmp_path / "s.py", body)
        return "Within the budget" in mazesim.run(MAZE, solver, strict=True).message

    assert says_it("Move(1)") and not says_it("Move(1)\n1 / 0")


def test_a_verdict_that_was_kept_speaks_the_language_of_now(tmp_path):
    solver = solver_file(tmp_path / "s.py", "MyFindExit.x = 1\nMove(1)")
    assert "attribute x" in mazesim.run(MAZE, solver, strict=True).message
    choice.ask_for("ru")
    assert "атрибут x" in mazesim.run(MAZE, solver, strict=True).message
