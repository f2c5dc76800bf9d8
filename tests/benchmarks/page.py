"""The page: its size, how soon it can be used, and how fast a solver goes in it."""

import os
import time
from contextlib import contextmanager, suppress
from statistics import median

import psutil

from mazesim.browser import build
from mazesim.browser.contents import contents_of
from tests.benchmarks.measuring import report
from tests.support.browser import chromium
from tests.support.pupil_at_a_page import Pupil

TRIES = 9
PACING = "for _ in range(1_000_000):\n    Move(dLeft)\n    Move(dRight)"
TAKES_A_WALL = """() => {
  grid.edit((drawing) => drawing.type([1, 1], "1"));
  byId("undo").click();
  return performance.now() / 1000;
}"""
# Playwright's own wait looks only twice a second, and so would count some of the playing too.
UNTIL_A_RUN_IS_PAINTED = """() => new Promise((done) => {
  const afterAFrame = () => requestAnimationFrame(() => setTimeout(done));
  const look = () => document.querySelector(".has-run") && afterAFrame();
  new MutationObserver(look).observe(byId("controls"), { attributes: true });
  look();
})"""
UNTIL_SHOWN = """async (beat) => {
  const began = performance.now();
  if (beat) session.scrub(beat);
  else byId("line").click();
  do await new Promise(requestAnimationFrame);
  while (!session.stepper.moment);
  return performance.now() - began;
}"""


def browsers_cpu_seconds():
    total = 0
    for process in psutil.Process(os.getpid()).children(recursive=True):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2]) * ("chrom" in process.name())
    return total


@contextmanager
def after_a_first_run(file):
    """The pupil; the seconds until the maze could be edited; and the CPU-seconds until now."""
    with chromium() as browser:
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        context.new_page()
        time.sleep(2)  # the browser's own start is not the page's
        before = browsers_cpu_seconds()
        pupil = Pupil(context, file.as_uri())
        editable = pupil.page.evaluate(TAKES_A_WALL)
        pupil.press("Start")
        pupil.page.evaluate(UNTIL_A_RUN_IS_PAINTED)
        yield pupil, editable, browsers_cpu_seconds() - before


def measure(folder):
    file = folder / "page.html"
    report("The page: size", f"{file.write_bytes(build.page(contents_of(None))) / 10**6:.1f} MB")
    measure_starts(file)
    measure_long_runs(file)


def measure_starts(file):
    starts = []
    for _ in range(TRIES):
        with after_a_first_run(file) as (_, *figures):
            starts.append(figures)
    editable, first_run = zip(*starts, strict=True)
    report("The page: until the maze can be edited", f"{median(editable):.2f} s")
    spread = f"{min(first_run):.2f} to {max(first_run):.2f}"
    report("The page: until the first run", f"{median(first_run):.2f} CPU-seconds ({spread})")


def measure_long_runs(file):
    with after_a_first_run(file) as (pupil, *_):
        pupil.page.evaluate("work.front.settings.IterationsLimit = '3000000'")
        pupil.write_body(PACING)
        began = time.perf_counter()
        assert "after 2,000,000 moves" in pupil.run()
        rate = 2 / (time.perf_counter() - began)
        pupil.write_body(PACING.replace("1_000_000", "50_000"))
        pupil.run()
        before = browsers_cpu_seconds()
        pupil.page.evaluate(UNTIL_SHOWN, 70_000)
        jump = browsers_cpu_seconds() - before
        step = max(pupil.page.evaluate(UNTIL_SHOWN, None) for _ in range(20))
    report("The page: moves", f"{rate:.2f} M a second")
    report("The page: in 100,000 moves", f"a line {step:.0f} ms; a far jump {jump:.2f} CPU-seconds")
