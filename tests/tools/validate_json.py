"""Applies the JSON Schema to the documents named, and prints what is wrong with them."""

import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator  # type: ignore[import]

SCHEMA = Path(__file__).resolve().parents[2] / "docs/jfrframes.schema.json"


def main() -> int:
    schema = json.loads(SCHEMA.read_bytes())
    Draft202012Validator.check_schema(schema)
    faults = [
        f"{name}: {'/'.join(map(str, cause.absolute_path))}: {cause.message[-200:]}"
        for name in sys.argv[1:]
        for error in Draft202012Validator(schema).iter_errors(json.loads(Path(name).read_bytes()))
        for cause in error.context or [error]
    ]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
