"""Native arguments are where the JDK's own call arrangers put them."""

import random

from harness import BUILD, ConsumerTest, java_tool, run

TYPES = [*"ZBCSIJFD", "Ljava/lang/String;", "[D", "[[Ljava/lang/Object;"]
EXPORTS = tuple(
    f"--add-exports=java.base/jdk.internal.foreign.abi{package}=ALL-UNNAMED"
    for package in ["", ".x64", ".x64.sysv", ".x64.windows", ".aarch64"]
)


def random_descriptor(seed):
    """Draws on a few types only, so that either bank of registers may run out first."""
    chance = random.Random(seed)
    types = chance.sample(TYPES, chance.randint(1, 5)) + chance.choice([[], ["F", "D"]])
    arguments = chance.choices(types, k=chance.randint(0, chance.choice([6, 24, 100])))
    return f"({''.join(arguments)}){chance.choice([*TYPES, 'V'])}"


class StorageTest(ConsumerTest):
    def compare(self, abi):
        descriptors = [random_descriptor(seed) for seed in range(2000)]
        expected = java_tool("JdkStorage", abi, *descriptors, options=EXPORTS).splitlines()
        found = run(BUILD / "tests/print-storage", abi, *descriptors).splitlines()
        for descriptor, line, wanted in zip(descriptors, found, expected, strict=True):
            self.assertEqual(line.split(), wanted.split(), descriptor)

    def test_sysv(self):
        self.compare("sysv")

    def test_win64(self):
        self.compare("win64")

    def test_aapcs64(self):
        self.compare("aapcs64")
