"""The JSON that the command writes is what docs/jfrframes.schema.json describes."""

import json

from harness import PROGRAM, SAMPLES, SOURCE, ConsumerTest, report, run

# Debian's python3-jsonschema is installed for the system's Python only.
VALIDATE = ("/usr/bin/python3", SOURCE / "tests/tools/validate_json.py")
ORDERS = SAMPLES / "orders.jfr"

OPTIONS = [
    "",
    "--raw-names --by line",
    "--by package --interval 100ms",
    "--by thread --type INTERPRETED --from 1s",
    "--by input --thread nobody",
    "--profile wall",
    "--profile alloc --by class",
    "--profile lock --by pool",
    "--profile exceptions",
    "--profile lock --by field:class --label service.name=a",
    "--event jdk.ThreadSleep",
    "--event no.Such",
]


class SchemaTest(ConsumerTest):
    def written(self, name, *arguments, status=0):
        return self.save(name, run(PROGRAM, "--json", *arguments, status=status))

    def test_reports_on_the_samples_are_valid_under_many_options(self):
        samples = sorted(SAMPLES.glob("*.jfr*"))
        self.assertIn(ORDERS, samples)
        documents = [
            self.written(f"{sample.name} {options}", "--top", 3, *options.split(), sample)
            for sample in samples
            for options in OPTIONS
        ]
        run(*VALIDATE, *documents)

    def test_reports_on_several_inputs_and_on_damage_are_valid(self):
        cut = self.save("cut.jfr", ORDERS.read_bytes() + ORDERS.read_bytes()[:1000])
        older = [SOURCE / f"tests/saved/version-1-{name}.jfrp" for name in ("alloc", "cpu", "wall")]
        troubled = self.written("troubled", *older, *SOURCE.glob("tests/scenarios/*.jfr*"))
        several = self.written("several", "--top", 0, *SAMPLES.glob("*.jfr*"))
        run(*VALIDATE, troubled, several, self.written("damaged", cut, status=3))

    def test_info_and_method_are_valid(self):
        commands = ["info", "info --label a=b", "method run", "method nothing", "method main"]
        commands += ["method --profile native read0", "method --profile lock park --abi win64"]
        documents = [
            self.written(f"{sample.name} {command}", *command.split(), sample)
            for sample in SAMPLES.glob("*.jfr*")
            for command in commands
        ]
        run(*VALIDATE, *documents)

    def test_the_schema_refuses_extra_missing_and_mistyped_keys(self):
        for word, spoil in {
            "surplus": lambda method: method.update(surplus=1),
            "descriptor": lambda method: method.pop("descriptor"),
            "self_share": lambda method: method.update(self_share=12),
        }.items():
            with self.subTest(word):
                document = report(ORDERS)
                spoil(document["methods"][0])
                spoilt = self.save("spoilt", json.dumps(document).encode())
                self.assertIn(word, run(*VALIDATE, spoilt, status=1).decode())
