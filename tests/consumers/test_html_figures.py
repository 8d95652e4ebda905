"""The HTML report's sums equal the command's. The cases are in tests/page/figures.cjs."""

import shutil

from harness import BUILD, PROGRAM, SOURCE, TOOLS, ConsumerTest, run


class HtmlFiguresTest(ConsumerTest):
    def test_the_page_has_the_figures_of_the_command(self):
        modules = f"NODE_PATH={TOOLS / 'npm-consumers/node_modules'}"
        programs = PROGRAM, BUILD / "tests/page/write-recording", shutil.which("chromium")
        run("env", modules, "node", SOURCE / "tests/page/figures.cjs", *programs, self.scratch)
