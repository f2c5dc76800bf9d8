"""The page with its Python: the controls, solvers that misbehave, and files in and out."""

import zipfile
from dataclasses import asdict, replace

import pytest

import mazesim
from mazesim import generate
from mazesim.actions.suites import suite
from mazesim.browser.sheet import Sheet
from mazesim.core.cells import Rect
from mazesim.core.generators.extras import with_thin_walls
from mazesim.core.settings import Settings
from mazesim.running.solver import STARTER, built_in_solvers
from mazesim.running.watching import Watcher
from mazesim.views.replay import run_data
from mazesim.workbook import build
from tests.support.making import (
    FREES_LONG_CHAINS,
    IMPORTS,
    SPIRAL,
    eventually,
    maze_sheets,
    solver_file,
)

MARKUP = "</script><img src=x onerror=alert(1)>"
AREA = Rect(1, 1, 40, 150)
LAPS = """for lap in range(10**6):
    Move(dRight)
    if lap == 40_000: breakpoint()
    if lap == 30_000:
        late = True
    Move(dLeft)"""
FAULTY = {
    "crashes.py": "Move(dRight); Move(dRight); Move(dDown)",
    "raises.py": "import random\nCan_I_Move(dUp)\nrandom.choice([])",
    "misspells.py": "move(dRight)",
    "paces.py": "import math\nway = next(d for d in (1, 2, 3, 4) if Can_I_Move(d))\n"
    "while True:\n    Move(way)\n    Move((way + 1) % 4 + 1)",
    "catches.py": "while True:\n    try:\n        Move(dLeft)\n    except Exception:\n        pass",
}
FAULT_IS_IN_VIEW = """() => {
  const rectOf = (selector) => document.querySelector(selector)?.getBoundingClientRect();
  const [box, line, words] = ["#editor", ".at-fault", ".fault"].map(rectOf);
  return line?.top >= box.top - 1 && words?.bottom <= box.bottom + 1;
}"""


@pytest.fixture
def in_spiral(pupil):
    pupil.paste(SPIRAL)
    pupil.click("C3")
    return pupil


def test_each_control(in_spiral):
    pupil, page = in_spiral, in_spiral.page

    def shown(move):
        page.wait_for_selector(f".has-run #move:text-is('{move}')")
        return (
            page.inner_text("#cell"),
            page.inner_text("#variables").split()[2:],
            pupil.marked_line,
        )

    pupil.write_body("for n in range(999):\n    print(n); Move(dRight)\n    Move(dLeft)")
    pupil.press("Step")
    assert shown(1) == ("D3", ["n", "=", "0"], [4, False])
    pupil.press("Step")
    pupil.press("Step")
    assert (
        shown(3) == ("D3", ["n", "=", "1"], [4, False]) and page.inner_text("#prints") == "0\n1\n"
    )
    pupil.press("Back")
    assert shown(2) == ("C3", ["n", "=", "0"], [5, False])
    page.get_by_label("Speed").select_option("5")
    pupil.press("Start")
    page.wait_for_function("session.run.beat > 3")
    pupil.press("Pause")
    paused = int(page.inner_text("#move"))
    page.wait_for_timeout(500)
    assert shown(paused) and pupil.status.startswith("paused")
    assert pupil.run().startswith("gave up") and shown("1,998")
    pupil.press("Clear")
    assert pupil.status.startswith("ready") and not page.is_visible("#panel")
    assert page.evaluate("grid.run.walk.place") is None
    assert "8 moves" in pupil.run("Shortest path") and page.evaluate("grid.run.route.length") == 9
    assert "shortest path" in page.inner_text("#legend")


def test_lines_breakpoints_and_jumps_anywhere_in_a_long_run(in_spiral):
    pupil, page = in_spiral, in_spiral.page

    def shown(move, line, *presses):
        for name in presses:
            pupil.press(name)
        page.wait_for_selector(f".has-run #move:text-is('{move:,}')")
        eventually(lambda: pupil.marked_line == [line, False])
        return page.inner_text("#variables").split()[2:]

    pupil.settle(IterationsLimit="100000")
    pupil.write_body(LAPS)
    assert shown(0, 1, "Line") == []
    page.locator(".CodeMirror-linenumber:text-is('7')").click()
    page.get_by_label("Speed").select_option(label="Full speed")
    assert shown(60_001, 7, "Start") == ["lap", "=", "30000"]
    assert "repeating the same lap of 2 moves" in pupil.status
    assert shown(60_000, 4, *["Line back"] * 3) == ["lap", "=", "30000"]
    assert shown(59_999, 4, "Back", "Back") == ["lap", "=", "29999"]
    shown(60_001, 7, "Start")
    page.locator(".CodeMirror-linenumber:text-is('7')").click()
    assert shown(80_001, 5, "Start")[:3] == ["lap", "=", "40000"]
    pupil.click("D3")
    assert shown(80_003, 4, "Go to")[:3] == ["lap", "=", "40001"]
    pupil.press("Go to the end")
    assert pupil.ending().startswith("move limit")
    shown(1, 4, "Newest")

    pupil.write_body("Move(dRight); Move(dRight)")
    pupil.press("Back")
    assert "The code has changed" in pupil.status and not page.is_visible("#panel")


def test_a_solver_that_spins_is_stepped_and_one_that_asks_the_clock_is_not_believed(in_spiral):
    pupil, page = in_spiral, in_spiral.page
    pupil.write_body("n = 0\nwhile True:\n    n += 1")
    for _ in range(8):
        pupil.press("Line")
    page.wait_for_selector("#variables:has-text('n = 2')")
    pupil.write_body(f"began = time.time()\n{LAPS}", "import time\n")
    pupil.press("End")
    pupil.ending()
    pupil.press("Back")
    page.wait_for_selector("#variables:has-text('did not do the same')")


def test_it_starts_at_the_active_cell_and_shows_notes(in_spiral):
    pupil = in_spiral
    pupil.write_body("Label('<b>hi'); Paint('red'); Move(dUp)", "from mazesim import *\n")
    pupil.click("E3")
    assert "line 4: Move(dUp) walked into the wall at E2, from E3" in pupil.run()
    assert pupil.marked_line == [4, True]
    assert pupil.page.inner_text("#told") == "E3: 1 visit, start, label “<b>hi”, painted red"
    pupil.click("B2")
    assert "B2 is a wall. Click an open cell" in pupil.run()


def test_a_syntax_error_is_shown_at_its_line_until_the_code_changes(in_spiral):
    in_spiral.write_body(f"pass\nif {MARKUP}")
    assert "line 4: SyntaxError" in in_spiral.run() and in_spiral.marked_line == [4, True]
    assert in_spiral.status.startswith("syntax error")
    assert MARKUP in in_spiral.page.inner_text(".fault")
    in_spiral.write_body("pass")
    assert in_spiral.marked_line is None and not in_spiral.page.locator(".fault, img").count()


def test_check_puts_a_maze_that_beats_it_on_a_sheet(pupil):
    assert pupil.run("Check").startswith("Check found a maze")
    assert pupil.page.inner_text("[aria-selected=true]") == "beats my_solver"
    assert pupil.run().startswith("looping")


@pytest.mark.parametrize(
    "body, line",
    [
        ("while True: pass", 4),
        ("10**10**9", 4),
        ("while True:\n    try:\n        while True: pass\n    except: pass", 6),
        ("sum(range(10**15))", None),  # nothing can break into this, so its worker is ended
    ],
)
def test_a_solver_that_spins_is_stopped_and_the_page_goes_on(in_spiral, body, line):
    pupil = in_spiral
    pupil.settle(StallSeconds="0.5")
    pupil.write_body(f"Move(dRight)\n{body}")
    where = f"my_solver.py, line {line}" if line else "my_solver.py"
    assert f"stalled {where}: It made no move for 0.5 s, standing at D3." in pupil.run()
    pupil.press("Reset")
    assert pupil.run().startswith("escaped")


def test_clear_stops_a_run_that_would_never_end(in_spiral):
    pupil = in_spiral
    pupil.settle(StallSeconds="0")
    pupil.write_body("Move(dRight)\nwhile True: pass")
    pupil.press("Start")
    pupil.page.wait_for_selector(".has-run #cell:text-is('D3')")
    workers = set(pupil.page.workers)
    pupil.press("Clear")
    eventually(lambda: pupil.status.startswith("ready") and workers - set(pupil.page.workers))
    pupil.press("Reset")
    assert pupil.run().startswith("escaped")


def test_a_solver_that_takes_all_memory_does_not_spoil_the_next_run(in_spiral):
    in_spiral.write_body("Move(dRight)\nheld = bytes(1100 * 2**20)\nwhile True: pass")
    assert "It used more than 1,000 MB" in in_spiral.run()
    in_spiral.write_body("for _ in range(3_000_000): pass")
    assert in_spiral.run().startswith("gave up")


def test_deep_recursion_ends_as_it_does_anywhere(in_spiral):
    deep = "import sys\ndef dive(n):\n    dive(n - 1) if n else Move(dUp)\n"
    in_spiral.write_body("sys.setrecursionlimit(50_000)\ndive(40_000)", deep)
    assert in_spiral.run().startswith("hit wall")
    in_spiral.write_body("MyFindExit()")
    assert "line 3: RecursionError" in in_spiral.run()


def test_a_run_that_closes_its_streams_leaves_the_next_one_its_own(in_spiral):
    in_spiral.write_body("import sys\nsys.stdout.close()\nexit()")
    assert "It called exit()" in in_spiral.run()
    in_spiral.write_body("input('Which way?')")
    assert "Nobody can type an answer" in in_spiral.run()


def test_a_comprehension_at_the_top_of_a_file_shows_its_own_variable(in_spiral):
    in_spiral.write_body("pass", "k = 99\n[breakpoint() for k in [7]]\n")
    in_spiral.press("Start")
    variables = in_spiral.page.locator("#variables .variable")
    eventually(lambda: variables.all_inner_texts() == ["k = 7", "k = 99"])


def test_an_empty_sheet_advises_only_what_the_page_can_do(pupil):
    assert pupil.run().endswith("type 1 in its cells, or drag across them.")


def test_on_a_phone_a_fault_is_in_the_editors_view_and_the_buttons_stay_in_the_screens(visit):
    pupil = visit("starter.html", viewport={"width": 390, "height": 664})
    page, filler = pupil.page, f"# {'word ' * 20}\n" * 40
    page.evaluate("text => editor.box.setValue(text)", f"{filler}def MyFindExit(): 1 / 0\n{filler}")
    pupil.run()
    for width in (390, 1366, 600):
        page.set_viewport_size({"width": width, "height": 664})
        page.wait_for_function(FAULT_IS_IN_VIEW, timeout=10_000)
        assert page.evaluate("scrollY") == 0
    page.evaluate("editor.box.scrollTo(0, 0)")
    page.click("#editor .CodeMirror-scroll")
    page.set_viewport_size({"width": 390, "height": 340})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    assert page.evaluate("editor.box.getScrollInfo().top") < 100  # where the user has gone


def test_a_long_chain_of_objects_can_be_freed(in_spiral):
    in_spiral.write_body("global chain\ndel chain\nMove(dUp)", FREES_LONG_CHAINS)
    assert in_spiral.run().startswith("hit wall")


def test_recursion_that_kills_python_is_shown_at_its_line(in_spiral):
    deep = "import functools, sys\n@functools.cache\ndef dive(n):\n    n += 1\n    dive(n)\n"
    in_spiral.write_body("sys.setrecursionlimit(50_000)\ndive(0)", deep)
    assert "my_solver.py, line 6: Its calls went deeper" in in_spiral.run()
    assert in_spiral.marked_line == [6, True]
    in_spiral.trouble[:] = [each for each in in_spiral.trouble if not hasattr(each, "location")]


def test_the_pages_own_clock_stands_in_the_way_of_no_loop_proof(in_spiral):
    in_spiral.write_body(
        "while True:\n    Move(WAYS[0]); Move(WAYS[1])", "import math\nWAYS = [1, 3]\n"
    )
    assert in_spiral.run().startswith("looping")


def test_the_legend_names_what_the_message_points_at_only_at_the_end(in_spiral):
    in_spiral.write_body("Move(dRight)")
    in_spiral.run()
    assert "the opening never tried" in in_spiral.page.inner_text("#legend")
    assert "trail" not in in_spiral.page.inner_text("#legend")  # or the cell's words have no room
    in_spiral.press("Back")
    assert "the opening never tried" not in in_spiral.page.inner_text("#legend")


def test_a_message_stays_where_it_was_scrolled_to_until_it_changes(pupil):
    after_saying = """(word) => {
      byId("status").scrollTop = 10;
      say("running", `${word} `.repeat(400));
      return byId("status").scrollTop;
    }"""
    assert [pupil.page.evaluate(after_saying, w) for w in ("one", "one", "two")] == [0, 10, 0]


def test_a_solver_can_import_another_file(in_spiral):
    pupil = in_spiral
    pupil.press("New file")
    pupil.fill_in("Make", Name="sums")
    pupil.write("def share(n):\n    return 12 / n\n")
    pupil.page.select_option("#file", "my_solver.py")
    pupil.write_body("sums.share(0)", "import sums\n")
    assert "sums.py, line 2: ZeroDivisionError" in pupil.run()
    assert (pupil.page.input_value("#file"), pupil.marked_line) == ("sums.py", [2, True])


def test_runs_come_out_as_in_cpython(pupil, tmp_path):
    files = {n: solver_file(tmp_path / n, body).read_text() for n, body in FAULTY.items()}
    mazes = [
        *suite(10, "both", seed=4, side=7),
        generate("braided", 7, 7, seed=1, floors=2, terrain=True),
        with_thin_walls(generate("prim", 9, 9, seed=1, goal="finish")),
    ]
    solvers, questions, expected = [*built_in_solvers(), *files], [], []
    for number, maze in enumerate(mazes):
        for strict in ("no", "yes")[: 1 + number % 2]:
            settings = {"Strict": strict, "IterationsLimit": "150", "Seed": str(number)}
            sheet = asdict(Sheet.of_maze("Maze", maze, settings))
            ruled = maze.with_rules(strict=strict, iterations_limit=150, seed=number)
            for solver in solvers:
                questions.append({"sheet": sheet, "solver": solver})
                found = tmp_path / solver if solver in files else solver
                expected.append(run_data(mazesim.run(ruled, found, None, Watcher()), AREA))
    films = pupil.page.evaluate(
        """async ([questions, files, area]) => {
          const films = [];
          for (const each of questions) {
            const { film } = await pythons.ask("start", { ...each, files, area });
            films.push([film.outcome, film.steps, film.message]);
          }
          return films;
        }""",
        [questions, files, [AREA.top, AREA.left, AREA.bottom, AREA.right]],
    )
    assert films == [[each["outcome"], each["steps"], each["message"]] for each in expected]
    assert len(films) >= 300
    assert {outcome for outcome, _, _ in films} == set(mazesim.Outcome) - {"stalled", "stopped"}


def test_a_workbook_is_opened_without_running_anything_and_saved_again(pupil, tmp_path):
    mazes = {
        "Floors": generate("braided", 7, 9, seed=1, floors=2, terrain=True),
        "<i>Thin": with_thin_walls(generate("prim", 9, 9, seed=1, goal="finish")),
    }
    own = {"Floors": {"Task": MARKUP, "Solver": "dijkstra"}}
    (tmp_path / "mine.xlsx").write_bytes(build.workbook(mazes, Settings(), False, True, own))
    assert pupil.open(tmp_path / "mine.xlsx") == "opened The 2 sheets of mine.xlsx are here now."
    assert pupil.page.inner_text("#task") == MARKUP and not pupil.page.locator("img").count()
    assert not pupil.page.is_visible("#panel")
    assert "dijkstra escaped" in pupil.run() and "a cheapest way" in pupil.status
    saved = pupil.download(tmp_path, lambda: pupil.press("Save workbook"))
    assert saved.name == "mine (from the page).xlsx" and maze_sheets(saved) == [*mazes]
    assert {name: mazesim.load(saved, sheet=name) for name in mazes} == mazes
    assert "Not in it: Easy" in pupil.status
    pupil.go_to("Easy")
    saved = pupil.download(tmp_path, lambda: pupil.press("Save workbook"))
    assert saved.name == "mazesim (from the page).xlsm" and "Easy" in maze_sheets(saved)
    assert "xl/vbaProject.bin" in zipfile.ZipFile(saved).namelist()
    (tmp_path / "broken.xlsx").write_text("no")
    assert "broken.xlsx: It is damaged" in pupil.open(tmp_path / "broken.xlsx")


def test_opening_code_runs_nothing_and_keeps_what_was_there(pupil, tmp_path):
    pupil.write(mine := f"{IMPORTS}# mine\n")
    with zipfile.ZipFile(tmp_path / "Ada.zip", "w") as archive:
        archive.writestr("work/my_solver.py", "\ufeffwhile True: pass\r\n")
    assert "is kept as my_solver_old1.py" in pupil.open(tmp_path / "Ada.zip")
    assert pupil.code == "while True: pass\n"
    pupil.page.select_option("#file", "my_solver_old1.py")
    assert pupil.code == mine


def test_borders_go_to_a_spreadsheet_and_come_back(pupil):
    maze = with_thin_walls(generate("prim", 9, 9, seed=3, goal="finish"))
    # As Excel gives it: a class for each style, and here a thin grid under the walls.
    names = {1: "right", 2: "bottom", 4: "left", 8: "top"}
    thick = "".join(
        f".xl{sides}{{border:.5pt solid windowtext;"
        + "".join(f"border-{n}:1.5pt solid windowtext;" for bit, n in names.items() if sides & bit)
        + "}"
        for sides in range(16)
    )
    marks = {maze.start.place: "S", min(maze.finishes).place: "F"}
    places = [[(row, col) for col in maze.rect.cols] for row in maze.rect.rows]
    rows = ("".join(f"<td class=xl{maze.sides(*p)}>{marks.get(p, '')}" for p in r) for r in places)
    table = "".join(f"<tr>{row}" for row in rows)
    copied = {
        "text/plain": "\n".join("\t".join(marks.get(p, "") for p in row) for row in places),
        "text/html": f"<style><!--{thick}--></style><img src='x.png'><table>{table}</table>",
    }
    for _ in range(2):
        pupil.click("B2")
        pupil.clipboard("paste", copied)
        pupil.page.wait_for_function("work.front.borders.rows.length")
        sheet = Sheet(**pupil.page.evaluate("work.front.toJSON()"))
        assert replace(sheet, active=maze.start.place).maze() == maze
        copied = pupil.clipboard("copy")
        pupil.press("New sheet")


def test_a_wrong_setting_is_refused_and_a_new_maze_gets_its_own_sheet(pupil):
    pupil.press("Settings")
    pupil.fill_in("Keep", VisibilityLimit="far")
    pupil.page.wait_for_selector("#refusal:has-text('VisibilityLimit must be a whole number')")
    pupil.press("Cancel")
    pupil.press("New maze")
    pupil.fill_in("Make", Kind="prim", Size="7x9", Seed="5", Floors="2", Terrain="yes")
    pupil.page.wait_for_selector("[aria-selected=true]:text-is('prim seed 5')")
    sheet = Sheet(**pupil.page.evaluate("work.front.toJSON()"))
    assert sheet.maze() == generate("prim", 7, 9, seed=5, floors=2, terrain=True)


def test_it_can_be_used_by_keys_alone(pupil):
    page, keys = pupil.page, pupil.keys

    def tab_to(selector, key="Tab"):
        for _ in range(40):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            keys.press("Escape")
            keys.press(key)
        pytest.fail(f"{key} never came to {selector}")

    tab_to("#editor textarea")
    keys.press("ControlOrMeta+End")
    keys.press("Tab")
    keys.type("# mine")
    page.wait_for_function("editor.box.getValue().endsWith('    # mine')")
    assert pupil.code.startswith(STARTER.read_text("utf-8"))
    tab_to("#value", "Shift+Tab")
    right, down = "ArrowRight", "ArrowDown"
    for key in (*[f"Shift+{right}"] * 3, *[f"Shift+{down}"] * 2, "1", "ArrowUp", "F", "ArrowLeft"):
        keys.press(key)
    for key in ("Delete", "ArrowLeft", "Delete", "F9"):
        keys.press(key)
    page.wait_for_selector(".has-run #cell:text-is('E4')")
    keys.press("ControlOrMeta+Enter")
    assert "reached the finish at F4" in pupil.ending()
    tab_to("[role=tab]", "Shift+Tab")
    keys.press("Home")
    assert page.inner_text("[role=tab]:focus") == "Easy"
