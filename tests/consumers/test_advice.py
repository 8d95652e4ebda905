"""Every JVM flag that a message names is one that a real JVM starts with."""

import re
import subprocess

from harness import QUICK_JVM, SOURCE, TOOLS, ConsumerTest, report, run, tool

RELEASES = (11, 17, 21, 25)

# As a message spells it: a value to try it with, and the first release that it is given for.
FLAGS = {
    "-Xint": ("", 11),
    "-Xmx": ("40m", 11),
    "-XX:ActiveProcessorCount": ("=1", 11),
    "-XX:CompilationMode=quick-only": ("", 17),
    "-XX:+CrashOnOutOfMemoryError": ("", 11),
    "-XX:-DontCompileHugeMethods": ("", 11),
    "-XX:+ExplicitGCInvokesConcurrent": ("", 11),
    "-XX:FlightRecorderOptions=memorysize=50m": ("", 11),
    "-XX:FlightRecorderOptions=stackdepth=1024": ("", 11),
    "-XX:G1HeapRegionSize": ("=4m", 11),
    "-XX:+HeapDumpOnOutOfMemoryError": ("", 11),
    "-XX:LoopStripMiningIter=1000": (" -XX:+UseCountedLoopSafepoints", 11),
    "-XX:MaxDirectMemorySize": ("=64m", 11),
    "-XX:MetaspaceSize": ("=64m", 11),
    "-XX:NativeMemoryTracking=detail": ("", 11),
    "-XX:NativeMemoryTracking=summary": ("", 11),
    "-XX:+NeverActAsServerClassMachine": ("", 11),
    "-XX:+PrintCompilation": ("", 11),
    "-XX:ReservedCodeCacheSize": ("=256m", 11),
    "-XX:+SafepointTimeout": ("", 11),
    "-XX:SafepointTimeoutDelay=100": ("", 11),
    "-XX:StartFlightRecording=%s#throttle=off": ("jdk.SocketRead", 25),
    "-XX:StartFlightRecording=disk=true": ("", 11),
    "-XX:StartFlightRecording=exceptions=all": ("", 17),
    "-XX:StartFlightRecording=jdk.CPUTimeSample#enabled=true": ("", 25),
    "-XX:StartFlightRecording=settings=profile": ("", 11),
    "-XX:TieredStopAtLevel=%d": ("1", 11),
    "-XX:TieredStopAtLevel=0": ("", 11),
    "-XX:-UseBiasedLocking": ("", 11),
    "-XX:+UseCodeCacheFlushing": ("", 11),
    "-XX:-UseCompiler": ("", 11),
    "-XX:+UseCountedLoopSafepoints%s": (" -XX:LoopStripMiningIter=1000", 11),
}

# The last release that has the fault which a flag mends.
LAST_RELEASES = {"-XX:-UseBiasedLocking": 11}

# A recording of each release that has no exceptions.
SCENARIOS = {11: "healthy-jdk11", 17: "no-compiler", 21: "gc-pauses", 25: "healthy"}

THROWER = """
public class Main {
    static Object sink;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 5000; i++) sink = new IllegalStateException();
    }
}
"""


def flags_in(text):
    return set(re.findall(r"-X(?:X:[-+]?[A-Z]|[a-z])(?:[-\w=#%.:]*\w)?", text))


def flags_in_sources():
    """Those in the strings of the library and the command. Collectors only read flags."""
    token = re.compile(r"""/\*.*?\*/|//[^\n]*|'(?:\\.|[^'])'|((?:"(?:\\.|[^"\\])*"\s*)+)""", re.S)
    flags = set()
    for path in [*(SOURCE / "lib").rglob("*.[ch]"), *(SOURCE / "cli").glob("*.[ch]")]:
        if path.parent.name != "collectors":
            for literals in token.findall(path.read_text()):
                flags |= flags_in(re.sub(r'"\s*"', "", literals))
    return flags


def spelt_out(flag):
    value = FLAGS[flag][0]
    return re.sub("%[sd]", value, flag) if "%" in flag else flag + value


class AdviceTest(ConsumerTest):
    def start(self, release, *arguments):
        """A JVM starts despite a setting that it doesn't know, and only warns."""
        done = subprocess.run(
            [tool(f"jdk{release}", "java"), "-Xmx32m", *arguments],
            cwd=self.scratch,
            capture_output=True,
            text=True,
            timeout=60,
        )
        said = done.stdout + done.stderr
        self.assertEqual(done.returncode, 0, said)
        self.assertNotRegex(said, r"(?i)warning[]:]|\[error|doesn't exist")

    def test_every_flag_that_a_message_names_is_tried(self):
        self.assertEqual(flags_in_sources(), set(FLAGS))

    def test_each_jvm_starts_with_each_flag_that_it_may_be_given(self):
        for release in RELEASES:
            flags = [
                spelt_out(flag)
                for flag, (_, first) in FLAGS.items()
                if first <= release <= LAST_RELEASES.get(flag, release)
            ]
            # Starting the recorder takes a second, and one JVM can make several recordings.
            recordings = [flag for flag in flags if "StartFlightRecording" in flag]
            for arguments in [
                [*QUICK_JVM, *recordings],
                *(f.split() for f in flags if f not in recordings),
            ]:
                with self.subTest(release=release, flags=arguments):
                    self.start(release, *arguments, "-version")

    def follow(self, advice, release):
        """The flag that does what the advice on exceptions says."""
        if flags := flags_in(advice):
            return flags.pop()
        event, name = re.search(r"enable (jdk\.\w+) in .* JVM's (\w+\.jfc)", advice).groups()
        settings = next((TOOLS / f"jdk{release}").rglob(name)).read_text()
        enabled = re.sub(rf'(?s)(<event name="{event}">.*?)false', r"\1true", settings, count=1)
        return f"-XX:StartFlightRecording=settings={self.save('copy.jfc', enabled.encode())}"

    def test_following_the_advice_on_exceptions_records_them_all(self):
        run(tool("jdk11", "javac"), self.save("Main.java", THROWER.encode()))
        for release, scenario in SCENARIOS.items():
            with self.subTest(release):
                recording = SOURCE / f"tests/scenarios/{scenario}.jfr.zst"
                advice = report("--profile", "exceptions", recording)["warnings"][0]
                flag = self.follow(advice, release)
                self.start(release, *QUICK_JVM, f"{flag},filename=all.jfr", "Main")
                thrown = report("--profile", "exceptions", self.scratch / "all.jfr")["classes"][0]
                self.assertEqual(thrown["name"], "java.lang.IllegalStateException")
                self.assertEqual(thrown["self"], 5000)
