"""Nobody's work is lost or changed: between people, tabs and releases, or by a slip."""

import json
import random
import re
from pathlib import Path

from mazesim.browser import build
from mazesim.browser.contents import contents_of
from mazesim.browser.opening import open_file
from mazesim.browser.sheet import Sheet
from tests.support.browser import without_python
from tests.support.making import ROOT, SPIRAL, eventually

STORED = Path(__file__).with_name("stored-by-format-2.json")
SHEETS = "[...work.sheets.values()].map((sheet) => sheet.toJSON())"


def test_each_person_has_their_own_work_and_name(visit):
    ada = visit("light-starter.html", "Ada")
    ada.write("# Ada's\n")
    next_one = visit("light-starter.html", None)
    assert "not a password" in next_one.page.inner_text("#who") and "Ada" not in next_one.code
    next_one.sign_in("Bob")
    next_one.write("# Bob's\n")
    ada.page.reload()
    assert (ada.code, ada.page.inner_text("#person")) == ("# Ada's\n", "Ada")
    ada.press("Change person")
    ada.press("Bob")
    assert ada.code == "# Bob's\n"
    assert visit("light-starter.html", " ADA").code == "# Ada's\n"
    assert ada.page.evaluate("[isSameName('Пётр', 'петр'), isSameName('Май', 'Маи')]") == [1, 0]
    assert "'s" not in visit("light-starter.html").code.splitlines()[0]


def test_what_a_released_page_stored_opens_whole(visit, site, tmp_path):
    contents = contents_of(ROOT / "tests/workbook/format-2/course-saved-in-calc.xlsm")
    light = without_python(build.page(contents))
    (path := tmp_path / "page.html").write_bytes(light)
    pupil = visit(path.as_uri(), None)
    pupil.page.evaluate(
        "all => void Object.assign(localStorage, all)", json.loads(STORED.read_text())
    )
    pupil.page.reload()
    pupil.press("Ada")
    assert pupil.ticks == ["1 First moves"] and pupil.files["idea.py"] == "# an idea ✓\n"
    assert pupil.cells == dict.fromkeys(["B2", "C2", "D2", "E2"], "1")
    sheet = pupil.page.evaluate("work.front.toJSON()")
    assert (sheet["name"], sheet["settings"], sheet["borders"][-1]) == (
        "Mine",
        {"Seed": "3"},
        "00888",
    )

    path.write_bytes((site / "light-starter.html").read_bytes())  # another page, where that one was
    assert not visit(path.as_uri(), "Bob").page.is_visible("#earlier")
    pupil = visit(path.as_uri(), "Ada")
    pupil.press("Bring my work here")
    assert "These sheets came too: Mine." in pupil.status and "idea.py" in pupil.files


def test_a_russian_page_has_the_english_ones_work_and_speaks_only_russian(visit, site, russian):
    visit("light-starter.html", "Ада").write_body("Move(dUp)\nMove(dUp)\nMove(dUp)")
    (site / "russian.html").write_bytes(build.page(contents_of(None)))
    pupil = visit("russian.html", "Ада")
    pupil.press("Старт")
    assert "my_solver.py, строка" in pupil.ending()
    shown = pupil.page.locator("button, h2, footer, #position, #outcome").all_text_contents()
    assert re.findall("[a-z]{2,}", " ".join(shown).replace("MyFindExit", "")) == []
    pupil.click("A1")
    pupil.keys.type("1\n")
    pupil.page.dispatch_event("#value", "keydown", {"key": "я", "code": "KeyZ", "ctrlKey": True})
    assert "A1" not in pupil.cells


def test_an_opened_workbook_is_dropped_when_no_sheet_needs_it(visit):
    page = visit("light-starter.html").page
    kept = page.evaluate("""async () => {
      for (const book of ["used", "binned"]) goTo(work.addSheet({ name: book, book, origin: [1] }));
      work.deleteSheet(work.frontKey);
      for (const book of ["unused", "used", "binned"]) await exchange.books.keep(book, "");
      return exchange.books.ask("readonly", (books) => books.getAllKeys());
    }""")
    assert kept == ["binned", "used"]


def test_what_a_tab_writes_over_unseen_can_be_restored(visit):
    pupil = visit("light-starter.html")
    pupil.page.evaluate("""localStorage[`${store.prefix}file:my_solver.py`] = '"# unseen"'""")
    pupil.page.evaluate("editor.box.setValue('# here')")
    pupil.page.reload()
    pupil.press("Restore")
    pupil.press("Bring it back")
    assert sorted(pupil.files.values()) == ["# here", "# unseen"]


def test_the_keys_work_after_a_click_and_walls_follow_their_setting(visit):
    pupil = visit("light-starter.html")
    pupil.go_to("Draw here")
    for button, text in (("Fit", "x"), ("Clear", "1")):
        pupil.keys.press("ArrowRight")
        pupil.press(button)
        pupil.keys.type(text)
    assert sorted(pupil.cells.values()) == ["1", "x"]
    pupil.page.evaluate("work.front.settings.Wall = 'x'; showFront()")
    assert pupil.page.inner_text("#told").endswith("open")


def test_a_paused_run_goes_on_after_a_click_on_a_cell(pupil):
    pupil.paste(SPIRAL)
    pupil.click("C3")
    pupil.press("Step")
    pupil.page.wait_for_selector(".has-run")
    pupil.click("B2")
    assert "is a wall" not in pupil.run()


def test_a_pasted_table_keeps_its_spans_paragraphs_and_fills(pupil):
    spans = "<tr><td colspan=3><p>1</p>\n<td rowspan=2>1<tr><td><p>S</p><td><br><td>F<td>x"
    fills = "<tr><td style='background: navy'><td style='background: #fff'><td bgcolor=#000>"
    for table, rows in ((spans, ["1\t1\t1\t1", "S\t\tF\t1\tx"]), (fills, ["1\t\t1"])):
        pupil.press("New sheet")
        pupil.click("A1")
        pupil.clipboard("paste", {"text/html": f"<table>{table}</table>", "text/plain": "1\n\nS"})
        pupil.page.wait_for_function("work.front.values.rows.length")
        assert pupil.page.evaluate("work.front.toJSON().rows") == rows


def test_editing_undoing_reloading_saving_and_reopening_at_random_loses_nothing(visit, tmp_path):
    pupil, dice = visit("starter.html", "Ada"), random.Random(3)
    page = pupil.page

    def state():
        sheets = (Sheet(**sheet) for sheet in page.evaluate(SHEETS))
        return [(s.name, s.values(), s.edges(), s.settings) for s in sheets], pupil.files

    def select():
        corners = [[dice.randint(2, 6), dice.randint(2, 7)] for _ in range(2)]
        page.evaluate("corners => { grid.select(...corners); byId('value').focus() }", corners)

    def type_in():
        select()
        pupil.keys.type(dice.choice(["1", "x", "12.5", "007", "Hello"]) + "\n")

    def rule():
        select()
        pupil.keys.press(f"Alt+Shift+Digit{dice.randint(1, 4)}")

    def cut():
        select()
        return pupil.clipboard("cut")

    def settle():
        pupil.settle(Name=f"Mine {dice.randrange(99)}", Seed=str(dice.randint(1, 99)))

    def delete():
        pupil.press("Settings")
        pupil.press("Delete the sheet")

    pupil.press("New sheet")
    for turn in range(2):
        for edit in [*dice.choices([type_in, rule, rule, cut], k=5), settle, delete]:
            before = state()
            edit()
            if (after := state()) != before:
                pupil.press("Undo")
                assert state() == before, edit
                if edit is not delete:
                    pupil.press("Redo")
                    assert state() == after, edit
        before = state()
        pupil.clipboard("paste", cut())
        eventually(lambda: state() == before)  # noqa: B023
        if turn == 1:
            page.reload()
            assert state() == before
        saved = pupil.download(tmp_path, lambda: pupil.press("Save workbook"))
        name = page.inner_text("[aria-selected=true]")
        [again] = [sheet for sheet in open_file(saved).sheets if sheet.name == name]
        assert (name, again.values(), again.edges(), again.settings) in before[0]
        assert "no sheet that is not here already" in pupil.open(saved)
        pupil.go_to(name)
        assert state() == before
