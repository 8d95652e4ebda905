"""Chromium shows the HTML report. The cases are in tests/page/browser.cjs."""

import shutil

from harness import BUILD, PROGRAM, SOURCE, TOOLS, ConsumerTest, run


class HtmlTest(ConsumerTest):
    def test_the_page_works_in_chromium(self):
        modules = f"NODE_PATH={TOOLS / 'npm-consumers/node_modules'}"
        programs = PROGRAM, BUILD / "tests/page/write-recording", shutil.which("chromium")
        run("env", modules, "node", SOURCE / "tests/page/browser.cjs", *programs, self.scratch)
