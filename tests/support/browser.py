import re
import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("this test needs Chromium")
    from playwright.sync_api import sync_playwright  # late: Windows' Python in CI has none

    with sync_playwright() as playwright:
        # With no graphics card, the one that Chromium makes up takes most of the time.
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


def without_python(page):
    """Far quicker to open, for a test that runs no solver."""
    light = re.sub(rb'(?s)(id="runtime"[^>]*>).*?(?=</)', rb"\1", page)
    assert len(light) < 1_000_000
    return light
