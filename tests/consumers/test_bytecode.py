"""Instructions and slot maps agree with ASM, and the disassembly with javap."""

import re
import sys
import time

from harness import BUILD, ConsumerTest, java_tool, run, tool


def home(jdk):
    return tool(jdk, "java").resolve().parents[1]


def ours(what, classpath, names):
    printed = run(BUILD / "tests/print-classes", what, classpath, stdin="\n".join(names).encode())
    return printed.decode().splitlines()


def javap_instructions(text):
    """Each instruction on one line, with its constant in place of the constant's number."""
    text = re.sub(
        r"\{ //.*\n([^}]*)\}", lambda m: "{ " + m[1].strip().replace("\n", ",") + " }", text
    )
    for line in re.findall(r"^ +(\d+: [a-z].*)", text, re.MULTILINE):
        line = re.sub(r"multianewarray #\d+, +(\d+) +// class (.*)", r"multianewarray \2, \1", line)
        yield " ".join(re.sub(r"#\d+(, +\d+)? +// \w+", "", line).split())


class BytecodeTest(ConsumerTest):
    def compare_with_asm(self, folder, classpath):
        """Returns ASM's line for each method."""
        expected = java_tool("AsmSlots", folder).decode().splitlines()
        names = dict.fromkeys(line.split()[0] for line in expected)
        started = time.monotonic()
        found = ours("slots", classpath, names)
        seconds = time.monotonic() - started
        self.assertEqual(len(found), len(expected))
        for line, wanted in zip(found, expected, strict=True):
            if line != wanted:
                self.assertEqual(line.split(), wanted.split(), wanted[:200])
        instructions = sum(line.count("@") for line in expected)
        print(
            f"{len(expected):,} methods, {instructions:,} instructions, {seconds:.1f} s",
            end=" ",
            file=sys.stderr,
        )
        return expected

    def test_every_method_of_java_base_17_from_its_jmod(self):
        jmod = home("jdk17") / "jmods/java.base.jmod"
        run(tool("jdk17", "jmod"), "extract", "--dir", self.scratch, jmod)
        methods = self.compare_with_asm(self.scratch / "classes", jmod)
        self.assertGreater(len(methods), 50_000)

    def test_every_method_of_java_base_25_from_a_folder(self):
        jimage, modules = home("jdk25") / "bin/jimage", home("jdk25") / "lib/modules"
        run(jimage, "extract", "--include", "regex:/java.base/.*", "--dir", self.scratch, modules)
        folder = self.scratch / "java.base"
        self.assertEqual((folder / "java/util/HashMap.class").read_bytes()[7], 69)
        self.assertGreater(len(self.compare_with_asm(folder, folder)), 50_000)

    def test_nested_subroutines_and_wide_slots(self):
        java_tool("OldClasses", self.scratch)
        self.compare_with_asm(self.scratch, self.scratch)
        opcodes = {line.split()[1] for line in ours("code", self.scratch, ["Old"])}
        self.assertLessEqual({"jsr", "ret_w", "aload_w", "lstore_w", "lookupswitch"}, opcodes)

    def test_the_disassembly_says_what_javap_does(self):
        jmod = home("jdk17") / "jmods/java.base.jmod"
        listed = run(tool("jdk17", "jmod"), "list", jmod).decode()
        files = re.findall(
            r"^classes/(java/(?:lang|math|util)/[\w$]+)\.class$", listed, re.MULTILINE
        )
        names = [file.replace("/", ".") for file in files]
        printed = run(tool("jdk17", "javap"), "-J-Dfile.encoding=UTF-8", "-c", "-p", *names)
        expected = list(javap_instructions(printed.decode()))
        self.assertGreater(len(expected), 100_000)
        for line, wanted in zip(ours("code", jmod, names), expected, strict=True):
            index, opcode, operand = [*line.split(" ", 2), ""][:3]
            if opcode.startswith("ldc") and re.fullmatch(r"[-+.\de]+[fd]", operand):
                self.assertEqual(wanted.split()[:2], [index, opcode])
                number = float(wanted.split()[2][:-1])
                tolerance = abs(number) * 1e-7 + 1e-45 if operand[-1] == "f" else 0
                self.assertAlmostEqual(float(operand[:-1]), number, delta=tolerance)
            elif operand.startswith('"') or operand.endswith(("NaN", "Infinity")):
                self.assertEqual(wanted.split()[:2], [index, opcode])  # javap spells these its way
            else:  # javap quotes some names, and leaves out the class's own
                without_class = re.sub(r" [\w/$]+\.", " ", line)
                self.assertIn(wanted.replace('"', ""), [line, without_class])
