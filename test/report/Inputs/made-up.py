"""made-up.py [FIELD=JSON...]: prints counts-only.json with these fields, in the program and in each
nest."""
import json
import sys
from pathlib import Path

report = json.loads((Path(__file__).parent / "counts-only.json").read_text(encoding="utf-8"))
for setting in sys.argv[1:]:
    field, value = setting.split("=", 1)
    for part in [report, *report["nests"]]:
        part[field] = json.loads(value)
json.dump(report, sys.stdout)
