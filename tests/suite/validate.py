"""Prints "valid", or the schema's objection, for each item of a JSON list on stdin."""

import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator


def main() -> None:
    schema = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    for document in json.load(sys.stdin.buffer):
        error = next(validator.iter_errors(document), None)
        print("valid" if error is None else ascii((error.json_path, error.message)))


if __name__ == "__main__":
    main()
