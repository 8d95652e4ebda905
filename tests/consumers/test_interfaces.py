"""The help, the completion, the man page and the manual keep in step with what the command does.

The help is printed from the table of options, so it stands for that table here.
"""

import re
import subprocess
import unittest

from harness import PROGRAM, SOURCE, run

MANUAL = (SOURCE / "docs/command-line.md").read_text()
MAN_PAGE = (SOURCE / "docs/jfrframes.1").read_text().replace("\\-", "-")
WORDS = ("diff", "method", "info", "events")
NO_PROCESS = "99999999"  # above any system's limit
REPORTS = {"report": [], "pid": ["--pid", NO_PROCESS]}
REPORTS |= {name: [f"--{name}", "/dev/null"] for name in ("follow", "watch")}
COMMANDS = REPORTS | {word: [word] for word in WORDS}
GROUPS = {
    "report": set(REPORTS),
    "counting": {*REPORTS, "diff", "method"},
    "all": set(COMMANDS),
}


def help_of(*command):
    return run(PROGRAM, *command, "--help").decode()


def options_in(text):
    """Each option of a help, with the placeholder of its value."""
    return dict(re.findall(r"^  (?:-\w,|   ) (--[a-z-]+) ([A-Z=]*)", text, re.M))


def complaint(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True).stderr


def choices_of(option):
    return set(re.search("one of: (.*)", complaint(option, "?", "/dev/null"))[1].split(", "))


def complete(*words):
    script = f"""source {SOURCE}/cli/completion.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _jfrframes; echo "${{COMPREPLY[@]}}" """
    return set(run("bash", "-c", script, "bash", PROGRAM, *words).decode().split())


def commands_in(text):
    """Those of a cell such as "counting, events, not watch"."""
    taken, *refused = text.split(", not ")
    return set().union(*(GROUPS.get(word, {word}) for word in taken.split(", "))) - {*refused}


def documented_options():
    """Each option of the manual, with its placeholder, its commands and its meaning."""
    rows = re.findall(r"^\| (?:`-\w`, )?`(--[a-z-]+) ?(\S*)` \| (.*?) \| (.*) \|$", MANUAL, re.M)
    return {option: (value, commands_in(users), meaning) for option, value, users, meaning in rows}


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class InterfacesTest(unittest.TestCase):
    maxDiff = None

    def test_the_help_fits_80_columns(self):
        for command in ([], *([word] for word in WORDS)):
            self.assertLessEqual(max(map(len, help_of(*command).splitlines())), 80)

    def test_the_help_describes_every_option_in_one_column(self):
        options = help_of().split("What to count:")[1]
        rows = re.findall(r"^  (?:-\w,|   ) --[a-z-]+ [A-Z=]*\s+", options, re.M)
        self.assertEqual({len(row.splitlines()[-1]) for row in rows}, {27})

    def test_all_name_the_same_options_and_placeholders(self):
        options = options_in(help_of())
        self.assertGreater(len(options), 25)
        self.assertEqual({name: row[0] for name, row in documented_options().items()}, options)
        plain = re.sub(r'\\f[BIR]|"', "", MAN_PAGE)
        tags = " ".join(re.findall(r"^\.T[PQ]\n(.*)", plain, re.M))
        self.assertEqual(dict(re.findall(r"(--[a-z-]+) *([A-Z=]*)", tags + " ")), options)
        self.assertEqual(complete("--"), set(options))

    def test_all_give_the_same_usage(self):
        usages = re.findall(r"^(?:Usage:| {6}) (jfrframes .*)", help_of(), re.M)
        self.assertEqual(len(usages), len(COMMANDS))
        for usage in usages:
            self.assertIn(f"`{usage}`", MANUAL)
            self.assertIn(f"\n{usage}\n", re.sub(r"\\f[BIR]", "", MAN_PAGE))
        self.assertLessEqual(set(WORDS), complete(""))

    def test_a_command_takes_the_options_that_the_manual_says_and_refuses_the_rest_by_name(self):
        values = {"--profile": "cpu", "--by": "line", "--format": "json", "--abi": "sysv"}
        values |= {"--pid": NO_PROCESS, "--keep": "/dev/null", "--output": "-"}
        for option, (value, users, _) in documented_options().items():
            for name, words in COMMANDS.items():
                said = complaint(*words, option, *([values.get(option, "1")] if value else []))
                is_refused = re.search(f"(?<!output) takes no {option},", said) is not None
                self.assertEqual(is_refused, name not in users, f"{name} {option}: {said}")

    def test_the_help_and_completion_of_a_command_list_only_its_options(self):
        for word in WORDS:
            taken = {name for name, row in documented_options().items() if word in row[1]}
            self.assertEqual(set(options_in(help_of(word))), taken)
            self.assertEqual(complete(word, "--"), taken)

    def test_all_offer_the_choices_that_the_command_takes(self):
        for option in ("--format", "--profile", "--by", "--abi"):
            choices = choices_of(option)
            quoted = set(re.findall(r"`([a-z0-9]+(?::NAME)?)`", documented_options()[option][2]))
            self.assertEqual(quoted, choices)
            described = re.search(f"{option}\\W.*\n(.*)", MAN_PAGE.split(".SH OPTIONS")[1])[1]
            self.assertLessEqual(choices, set(re.findall(r"[\w:]+", described)))
            self.assertEqual(complete(option, ""), choices)
        for limit in choices_of("--limit"):
            self.assertIn(limit, MAN_PAGE)

    def test_every_finding_is_documented_and_completed(self):
        page = (SOURCE / "docs/findings.md").read_text()
        table = page[page.index("## Warnings") : page.index("## What is judged")]
        codes = set(re.findall(r"^\| `([a-z0-9-]+)` \|", table, re.M)) - {"not-judged"}
        self.assertEqual(complete("--fail-on", ""), codes | {"warning"})

    def test_a_format_refuses_what_it_has_no_place_for(self):
        self.assertIn("text output takes no --lines", complaint("--lines", "a.jfr"))
        self.assertIn("csv output takes no --weights", complaint("--weights", "-fcsv", "a.jfr"))
        self.assertIn("no place for --label", complaint("--label", "a=b", "-fsaved", "a.jfr"))
        self.assertIn("method has no html output", complaint("method", "-fhtml", "f", "a.jfr"))

    def test_every_link_of_the_manual_leads_to_a_file_and_a_heading(self):
        pages = [SOURCE / "README.md", SOURCE / "samples/README.md", *SOURCE.glob("docs/*.md")]
        for page in pages:
            for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.is_file(), f"{page.name}: {name}")
                if anchor:
                    self.assertEqual(anchors_of(target).count(anchor), 1, f"{page.name}: #{anchor}")

    def test_man_pages_format_without_warnings(self):
        for page in ("jfrframes.1", "libjfrframes.3"):
            self.assertEqual(run("bash", "-c", f"groff -man -ww -z {SOURCE}/docs/{page} 2>&1"), b"")
