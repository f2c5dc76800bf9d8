"""The sheet, the editor and the store. None of this waits for Python, so these pages have none."""

import re
from itertools import count, pairwise

import pytest

from mazesim.running.pyodide import third_party
from tests.support.making import HOOK, cells

BORDERS = "work.front.toJSON().borders"
AXE = third_party.NpmPackage(
    "axe-core",
    "4.14.1",
    {"axe.min.js": "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c"},
)
NO_STORE = """Object.defineProperty(window, "localStorage", { get() { throw new Error("no"); } })"""


@pytest.fixture(scope="module")
def shared_page():
    return "light-starter.html"


def test_typing_and_dragging_draw_and_can_be_undone(pupil):
    pupil.click("B2")
    for text, key in (("1", "Tab"), ("^A", "Enter"), ("s", "ArrowRight"), ("77", "Escape")):
        pupil.keys.type(text)
        pupil.keys.press(key)
    typed = {"B2": "1", "C2": "^A", "C3": "s"}
    assert pupil.cells == typed and pupil.page.inner_text("#active") == "D3"
    pupil.drag("A3", "F3", "F5")
    drawn = typed | dict.fromkeys(["A3", "B3", "D3", "E3", "F3", "F4", "F5"], "1")
    assert pupil.cells == drawn and pupil.page.inner_text("#active") == "D3"
    pupil.drag("F5", "F4")
    assert drawn.keys() - pupil.cells.keys() == {"F4", "F5"}
    seen = []
    for key in ("z", "z", "y"):
        pupil.keys.press(f"ControlOrMeta+{key}")
        seen.append(pupil.cells)
    assert seen == [drawn, typed, drawn]


def test_a_value_takes_its_look_as_it_is_typed(pupil):
    looks = {"1": "wall", "0": "open", "f": "open, finish", "^b": "open, stair", "5": "wall"}
    for value, look in looks.items():
        pupil.click("C3")
        pupil.keys.type(value)
        assert pupil.page.inner_text("#told") == f"C3: {look}"


@pytest.mark.parametrize("tool", ["select", "walls", "borders"])
def test_a_drag_that_stays_in_its_cell_saves_nothing_more(pupil, tool):
    saves = """(tool) => {
      let count = 0;
      work.saveFront = () => count++;
      const drag = TOOLS[tool](grid, [3.1, 2.1]);
      drag.move([[3.1, 2.6], [3.1, 3.5]]);
      const atFirst = count;
      for (const col of [3.6, 3.7, 3.8]) drag.move([[3.1, col]]);
      return [atFirst, count];
    }"""
    at_first, in_the_end = pupil.page.evaluate(saves, tool)
    assert 0 < at_first == in_the_end


def test_borders_are_drawn_by_dragging_and_by_keys(pupil):
    pupil.page.get_by_text("Borders", exact=True).click()
    pupil.drag("C5", "E5", down=-0.45)
    assert pupil.page.evaluate("work.front.toJSON().borders") == ["", "", "", "", "00888"]
    pupil.keys.press("ArrowDown")
    pupil.keys.press("Alt+Shift+Digit3")  # the same line, from the cell above it
    pupil.keys.press("Alt+Shift+Digit2")
    assert pupil.page.evaluate("work.front.toJSON().borders") == ["", "", "", "001", "00088"]


@pytest.mark.parametrize("slip", [0.25, -0.25])
def test_a_box_is_drawn_side_by_side_or_in_one_drag_and_rubbed_out(pupil, slip):
    pupil.page.get_by_text("Borders", exact=True).click()
    corners = [(row + slip, col - slip) for row, col in ((2, 2), (2, 5), (4, 5), (4, 2), (2, 2))]
    for side in pairwise(corners):
        pupil.trace(*side)
    assert pupil.page.evaluate(BORDERS) == (box := ["", "0c884", "04004", "0888"])
    pupil.trace(*corners[::-1])
    assert pupil.page.evaluate(BORDERS) == []
    pupil.trace(*corners)
    assert pupil.page.evaluate(BORDERS) == box


def test_with_borders_a_click_chooses_a_cell_unless_it_is_on_a_line(pupil):
    pupil.page.get_by_text("Borders", exact=True).click()
    pupil.click("D2")
    assert pupil.page.evaluate(BORDERS) == []
    pupil.trace((1.5, 1.9))
    assert (pupil.page.inner_text("#active"), pupil.page.evaluate(BORDERS)) == ("D2", ["04"])
    pupil.click("A1")
    pupil.page.wait_for_selector("#told:text-is('A1: open, border right')")


def test_a_maze_is_pasted_and_copied_back(pupil):
    pupil.paste(HOOK, "C4")
    assert pupil.cells == cells(HOOK, "C4", "1")
    pupil.click("A1")
    pupil.keys.press("ControlOrMeta+a")
    assert pupil.clipboard("copy")["text/plain"].startswith("1\tS\t1\tF\t1\t1\t1\n1\t\t1\t")
    for key in ("x", "z", "c", "Home", "v"):  # by the real clipboard
        pupil.keys.press(f"ControlOrMeta+{key}")
    assert pupil.cells.items() >= cells(HOOK, "A1", "1").items()


def test_pasted_text_stays_text_and_must_fit(pupil):
    pupil.click("A1")
    pupil.clipboard("paste", {"text/plain": '=1+1\t"a\tb ""c"""\t<img>\n'})
    assert pupil.cells == {"A1": "=1+1", "B1": 'a b "c"', "C1": "<img>"}
    copied = pupil.clipboard("copy")
    assert copied["text/plain"].startswith("'=1+1\t") and "&lt;img&gt;" in copied["text/html"]
    pupil.clipboard("paste", {"text/plain": "1\t1\n" * 1001})
    assert "the sheet ends at ZZ1000" in pupil.ending() and len(pupil.cells) == 3


def test_work_survives_a_reload_and_another_page_does_not_see_it(visit):
    pupil = visit("light-starter.html")
    pupil.go_to("Draw here")
    pupil.click("D4")
    pupil.keys.type("F")  # not even confirmed
    pupil.write("# mine ✓\n")
    other = visit("light-course.html")
    other.write("# the lesson's\n")
    pupil.page.reload()
    assert (pupil.cells, pupil.code) == ({"D4": "F"}, "# mine ✓\n")
    assert pupil.page.inner_text("#active") == "D4"
    other.page.reload()
    assert other.code == "# the lesson's\n" and other.page.get_by_role("tab").count() == 17


def test_two_tabs_of_one_page_keep_each_others_work(visit):
    pupil = visit("light-starter.html")
    pupil.go_to("Draw here")
    twin = visit("light-starter.html")
    twin.write("# from the twin\n")
    pupil.page.wait_for_function("editor.box.getValue().includes('twin')")
    pupil.click("B2")
    pupil.keys.type("1")
    twin.page.wait_for_function("work.front.values.rows.length")
    twin.page.reload()
    assert (twin.cells, twin.code) == ({"B2": "1"}, "# from the twin\n")


@pytest.fixture
def remake(site, tmp_path):
    """Puts a page with other contents at one address."""
    text, ids = (site / "light-starter.html").read_text("utf-8"), count()

    def remake():
        other = re.sub(r'"id":"\w+"', f'"id":"{next(ids)}"', text)
        (tmp_path / "page.html").write_text(other, "utf-8")
        return (tmp_path / "page.html").as_uri()

    return remake


def test_code_from_earlier_pages_is_on_offer_until_the_pupil_answers(visit, remake):
    pupil = visit(remake())
    page = pupil.page
    for text in ("# first\n", "# second\n"):
        pupil.write(text)
        page.goto(remake())
        pupil.sign_in()
        pupil.go_to("Draw here")
        assert page.is_visible("#earlier") and pupil.code != text
    pupil.write("# meanwhile\n")
    page.reload()
    pupil.press("No, thanks")
    assert page.evaluate("earlier.files") == [] and not page.is_visible("#earlier")
    pupil.press("Undo that")
    pupil.press("Bring my work here")
    assert pupil.code == "# second\n" and not page.is_visible("#earlier")
    assert sorted(pupil.files.values()) == ["# first\n", "# meanwhile\n", "# second\n"]


def test_reset_keeps_one_copy_which_can_be_deleted(pupil):
    starter = pupil.files
    for _ in range(2):
        pupil.write("# mine\n")
        pupil.press("Reset")
    assert "kept as my_solver_old1.py" in pupil.status
    pupil.write("# since\n")
    pupil.press("Undo that")
    assert pupil.files == {"my_solver.py": "# mine\n", "my_solver_old2.py": "# since\n"}
    pupil.press("Reset")
    assert pupil.files["my_solver_old1.py"] == "# mine\n"
    assert not pupil.page.is_visible("#delete-file")
    for name in ("my_solver_old1.py", "my_solver_old2.py"):
        pupil.page.select_option("#file", name)
        pupil.page.evaluate("name => work.chooseSolver(name)", name)
        pupil.press("Delete file")
    assert pupil.files == starter


def test_a_browser_that_keeps_nothing_says_so_and_still_works(visit):
    pupil = visit("light-starter.html")
    assert not pupil.page.is_visible("#unsaved")
    pupil.page.add_init_script(NO_STORE)
    pupil.page.reload()
    pupil.write("# mine\n")
    assert pupil.page.is_visible("#unsaved")
    assert pupil.run().startswith("Python stopped")


def test_a_lessons_maze_is_fixed_but_its_copy_is_not(visit):
    pupil = visit("light-course.html")
    before = pupil.cells
    pupil.drag("A1", "A3")
    pupil.keys.type("1")
    assert pupil.cells == before
    pupil.press("Make a copy")
    pupil.drag("A1", "A2")
    assert pupil.cells == before | {"A1": "1", "A2": "1"}
    pupil.press("Settings")
    pupil.press("Delete the sheet")
    assert pupil.page.get_by_role("tab").count() == 17
    pupil.press("Undo that")
    assert "A2" in pupil.cells


def test_everything_is_on_one_screen_of_a_laptop_or_a_tablet(visit):
    pupil = visit("light-course.html", has_touch=True)
    page, extent = pupil.page, "html => ({ width: html.scrollWidth, height: html.scrollHeight })"
    for width, height in ((1366, 650), (1024, 768), (768, 1024)):
        page.set_viewport_size(size := {"width": width, "height": height})
        assert page.eval_on_selector("html", extent) == size
        assert all(page.locator(p).bounding_box()["height"] > 200 for p in ("#sheet", "#editor"))
    pupil.press("Fit")
    page.touchscreen.tap(*pupil.centre("D3"))
    assert page.inner_text("#active") == "D3"


def test_a_finger_draws_types_and_resizes_on_a_tablet(visit):
    tablet = {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "is_mobile": True}
    pupil = visit("light-starter.html", **tablet)
    page, screen = pupil.page, pupil.page.context.new_cdp_session(pupil.page)

    def swipe(first, last):
        for kind, spots in (("touchStart", [first]), ("touchMove", [last]), ("touchEnd", [])):
            points = [{"x": x, "y": y} for x, y in spots]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    page.tap("#new-sheet")
    swipe(pupil.centre("B2"), pupil.centre("D2"))
    page.touchscreen.tap(*pupil.centre("C4"))
    page.tap("#value")
    pupil.keys.insert_text("F")
    assert pupil.cells == {"B2": "1", "C2": "1", "D2": "1", "C4": "F"}
    page.tap("#undo")
    assert "C4" not in pupil.cells
    bar, editor = (page.locator(each).bounding_box() for each in ("#between-panes", "#editor"))
    swipe((400, bar["y"] + 10), (400, bar["y"] - 190))
    assert page.locator("#editor").bounding_box()["height"] > editor["height"] + 150


@pytest.fixture(scope="module")
def axe(third_party_files):
    third_party.fetch(AXE, print)
    return AXE.read("axe.min.js").decode()


@pytest.mark.parametrize(("name", "width"), [("course", 1366), ("starter", 390)])
def test_an_automated_check_of_accessibility_finds_nothing_serious(visit, axe, name, width):
    pupil = visit(f"light-{name}.html", None, viewport={"width": width, "height": 768})
    pupil.page.evaluate(axe)
    for press in ("", "Go on without a name", "New sheet", "Settings", "Cancel", "Help"):
        if press:
            pupil.press(press)
        found = pupil.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(it["id"], it["nodes"][0]["html"]) for it in serious] == [], press
