"""The NEON varint skipper, cross-compiled and run under qemu."""

from harness import SOURCE, ConsumerTest, run


class NeonTest(ConsumerTest):
    def test_neon_skips_varints_as_a_plain_loop_does(self):
        program = self.scratch / "check-varints"
        flags = ["-std=c11", "-O2", "-static", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
        includes = [f"-I{SOURCE / folder}" for folder in ("lib", "lib/include", "tests")]
        sources = [SOURCE / "tests/tools/check_varints.c", SOURCE / "lib/base/varints.c"]
        run("aarch64-linux-gnu-gcc", *flags, *includes, *sources, "-o", program)
        self.assertEqual(run("qemu-aarch64", program), b"vector\n")
