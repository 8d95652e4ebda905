"""The package as its users get it: from git and from the tarball, outside the checkout.

It tests the last commit, not the working tree.
"""

import json
import os
import re
import shlex
import tempfile
import unittest
from pathlib import Path

from harness import SAMPLES, SOURCE, run

JOBS = f"-j{os.cpu_count()}"
QUICK = "CFLAGS=-O0 --disable-dependency-tracking"
PLAIN_SHELL = "export CONFIG_SHELL=/bin/sh"  # Libtool takes twice as long under bash
ORDERS = SAMPLES / "orders.jfr"
NOT_NEEDED = "aclocal aclocal-1.16 autoconf autoheader automake automake-1.16 autoreconf m4"
NOT_NEEDED += " libtoolize node npm python python3"


def shell(folder, script, status=0):
    return run("sh", "-ec", f"cd {shlex.quote(str(folder))}; {script}", status=status).decode()


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class Package(unittest.TestCase):
    """There are two builds: of a clone, and of its tarball within `make distcheck`."""

    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="jfrframes-")))
        cls.tree, cls.prefix = cls.scratch / "clone", cls.scratch / "prefix"
        run("git", "clone", SOURCE.as_uri(), cls.tree)
        shell(cls.tree, f"{PLAIN_SHELL}; autoreconf -i; ./configure --prefix={cls.prefix} {QUICK}")
        shell(cls.tree, f"make {JOBS} install")

    def test_the_tarball_builds_passes_and_installs_with_no_autotools_python_or_node(self):
        traps = self.scratch / "traps"
        traps.mkdir()
        for name in NOT_NEEDED.split():
            (traps / name).write_text(f"#!/bin/sh\necho {name} was needed >&2\nexit 1\n")
            (traps / name).chmod(0o755)
        flags = f"VERBOSE=1 DISTCHECK_CONFIGURE_FLAGS='{QUICK}'"
        setup = f"{PLAIN_SHELL} PATH={traps}:$PATH"
        log = shell(self.tree, f"{setup}; make {JOBS} distcheck {flags} 2>&1")
        self.assertIn("PASS: tests/unit-tests", log)
        self.assertIn("deflate 75", log)

    def test_the_tarball_has_all_that_git_has_and_nothing_built(self):
        shell(self.tree, "make samples/01-summary dist")
        packed = set(shell(self.tree, "tar tf *.tar.gz | grep -v /$ | cut -d/ -f2-").split())
        tracked = set(shell(self.tree, "git ls-files").split())
        self.assertEqual(tracked - packed, {".gitignore"})
        generated = {name for name in packed - tracked if not name.startswith(".build-aux/")}
        self.assertEqual(generated, {"Makefile.in", "aclocal.m4", "configure", "lib/config.h.in"})

    def test_the_command_and_the_examples_run_where_they_are_installed(self):
        self.assertIn("deflate 75", shell(self.tree, "make installcheck"))
        hottest = json.loads(run(self.prefix / "bin/jfrframes", "--json", ORDERS))["methods"][0]
        listed = shell(self.prefix, f"LD_LIBRARY_PATH=lib python3 {SAMPLES}/05-python.py {ORDERS}")
        self.assertEqual(
            listed.split()[:2], [str(hottest["self"]), "com.example.shop.Inventory.reserve"]
        )

    def test_installs_every_part_and_uninstalls_them(self):
        stage = self.scratch / "stage"
        shell(self.tree, f"make install DESTDIR={stage}")
        parts = """bin/jfrframes lib/libjfrframes.so lib/libjfrframes.a include/jfrframes.h
            lib/pkgconfig/jfrframes.pc share/man/man1/jfrframes.1 share/man/man3/libjfrframes.3
            share/bash-completion/completions/jfrframes share/jfrframes/jfrframes.schema.json
            share/doc/jfrframes/findings.md"""
        self.assertLessEqual(set(parts.split()), files_under(stage / self.prefix.relative_to("/")))
        shell(self.tree, f"make uninstall DESTDIR={stage}")
        self.assertEqual(files_under(stage), set())

    def test_every_relative_link_of_the_installed_manual_resolves(self):
        manual = self.prefix / "share/doc/jfrframes"
        linked = {
            (page.parent / link).resolve()
            for page in manual.rglob("*.md")
            for link in re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text())
        }
        self.assertIn((manual / "samples/01-summary.c").resolve(), linked)
        self.assertEqual([path for path in linked if not path.is_file()], [])

    def test_exports_just_what_the_headers_declare_with_versions(self):
        text = "".join(path.read_text() for path in self.prefix.rglob("*.h"))
        declared = set(re.findall(r"^JFRF_API[^;(]*?(jfrf_\w+)\(", text, re.MULTILINE))
        listing = run("nm", "-D", "--defined-only", self.prefix / "lib/libjfrframes.so").decode()
        symbols = [line.split()[2] for line in listing.splitlines() if line.split()[1] != "A"]
        self.assertEqual({symbol.partition("@@JFRFRAMES_")[0] for symbol in symbols}, declared)
        self.assertEqual([symbol for symbol in symbols if "@@" not in symbol], [])

    def test_the_static_library_links_and_has_only_prefixed_names(self):
        listing = run("nm", "-g", "--defined-only", self.prefix / "lib/libjfrframes.a").decode()
        names = [line.split()[2] for line in listing.splitlines() if len(line.split()) == 3]
        self.assertEqual([name for name in names if not name.startswith("jfrf_")], [])
        archive = "sed s/-ljfrframes/-l:libjfrframes.a/"
        flags = f"$(pkg-config --static --cflags --libs jfrframes | {archive})"
        build = f"cc {SAMPLES}/01-summary.c {flags} -o ../static"
        script = f"export PKG_CONFIG_PATH={self.prefix}/lib/pkgconfig; {build}; ../static {ORDERS}"
        self.assertIn("Inventory", shell(self.prefix, script))

    def test_each_header_compiles_alone_as_c99_and_as_cpp(self):
        strict = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-fsyntax-only"]
        for header in self.prefix.rglob("*.h"):
            run("cc", "-std=c99", *strict, "-x", "c", header)
            run("c++", "-std=c++11", *strict, "-x", "c++", header)

    def test_a_cpp_program_links(self):
        source = self.scratch / "version.cpp"
        source.write_text("#include <jfrframes.h>\nint main() { return !jfrf_version(); }\n")
        script = f"c++ {source} -Iinclude -Llib -ljfrframes -o ../version; ../version"
        shell(self.prefix, f"export LD_LIBRARY_PATH=lib; {script}")
