"""Browsers show the HTML report. The cases are in tests/page."""

import shutil

from harness import BUILD, PROGRAM, SOURCE, TOOLS, ConsumerTest, run


class HtmlTest(ConsumerTest):
    def drive(self, browser, script):
        modules = f"NODE_PATH={TOOLS / 'npm-consumers/node_modules'}"
        programs = PROGRAM, BUILD / "tests/page/write-recording", shutil.which(browser)
        run("env", modules, "node", SOURCE / "tests/page" / script, *programs, self.scratch)

    def test_the_page_works_in_chromium(self):
        self.drive("chromium", "browser.cjs")

    def test_the_page_responds_in_firefox(self):
        self.drive("firefox-esr", "firefox.cjs")
