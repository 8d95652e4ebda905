"""Markdown, as GitHub's own parser renders it."""

import random
import re
from xml.etree import ElementTree

from harness import BUILD, PROGRAM, SAMPLES, SOURCE, ConsumerTest, report, run

SCENARIOS = SOURCE / "tests/scenarios"
EXTENSIONS = ("-e", "table", "-e", "autolink", "-e", "strikethrough", "-e", "footnotes")
OUR_TAGS = {"body", "h3", "p", "ul", "li", "strong", "code"}
OUR_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
PIECES = ("*", "**", "_", "~~", "`", "``", "|", "\\", "\\|", "[a](b)", "![a](b)", "<b>", "<!--")
PIECES += ("&amp;", "#", "@team", "#12", ":smile:", "www.a.org", "http://a.org", "a@b.org", "$x$")
PIECES += ("1.", "-", "+", ">", "(", ")", '"', ".", ":", " ", " ", " ", "a", "7", "é")


def render(*arguments, status=0):
    text = run(PROGRAM, *arguments, "-f", "markdown", status=status)
    html = run("cmark-gfm", "--unsafe", *EXTENSIONS, stdin=text).decode()
    return ElementTree.fromstring(f"<body>{html}</body>")


def words(element):
    return " ".join("".join(element.itertext()).split())


def table(page, title):
    """Its rows, each by the heads of the columns."""
    blocks = list(page)
    found = next(b for a, b in zip(blocks, blocks[1:], strict=False) if words(a) == title)
    heads, *rows = ([words(cell) for cell in row] for row in found.iter("tr"))
    return [dict(zip(["name", *heads[1:]], row, strict=True)) for row in rows]


class MarkdownTest(ConsumerTest):
    def test_a_report_has_the_findings_and_figures_of_json(self):
        page, data = render(SAMPLES / "orders.jfr"), report(SAMPLES / "orders.jfr")
        warning = data["findings"][0]
        self.assertIn(
            f"Warning {warning['code']}: {warning['message']} {warning['advice']}",
            [words(paragraph) for paragraph in page.iter("p")],
        )
        row, method = table(page, "Hottest methods")[0], data["methods"][0]
        self.assertEqual(row["name"], f"{method['class']}.{method['name']}")
        self.assertEqual(int(row["samples"]), method["self"])

    def test_every_table_of_the_text_is_a_table(self):
        for arguments in (
            [SCENARIOS / "shop/pool-exhausted.jfr.zst"],
            ["--event", "jdk.SocketRead", "--by", "field:host", SCENARIOS / "shop/slow-io.jfr.zst"],
            ["diff", SCENARIOS / "healthy.jfr.zst", SCENARIOS / "huge-method.jfr.zst"],
        ):
            with self.subTest(arguments):
                text = run(PROGRAM, *arguments, "--top", 3).decode()
                heads = r"^(\w.*?)   .* (?:self|total|frames|unseen|on|points|after)$"
                titles = re.findall(heads, text, re.MULTILINE)
                self.assertGreater(len(titles), 1)
                page = render(*arguments, "--top", 3)
                for title in titles:
                    self.assertTrue(table(page, title), title)

    def test_names_stay_text(self):
        chance = random.Random(1)
        names = {"".join(chance.choices(PIECES, k=4)).strip() + f" n{n}" for n in range(300)}
        lines = "".join(f"9\t0\t{name}\tA.b()V\n" for name in names)
        path = self.save(
            "1. *a*.jfr", run(BUILD / "tests/page/write-recording", stdin=lines.encode())
        )
        page = render("--by", "thread", "--top", 0, "--label", "k=[a](b) <i>", path)

        self.assertLessEqual({element.tag for element in page.iter()}, OUR_TAGS)
        self.assertIn("Labels: k=[a](b) <i>", [words(paragraph) for paragraph in page])
        shown = {row["name"] for row in table(page, "Threads")}
        self.assertEqual(
            {name.replace("\\u0060", "`").replace("\\u007c", "|") for name in shown},
            {" ".join(name.split()) for name in names},
        )
        for code in page.iter("code"):
            code.text = ""
        self.assertNotRegex(words(page), r"[@#$]|:smile:")
