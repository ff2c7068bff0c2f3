"""holds.py CONDITION REPORT...: fails unless the condition holds for the reports a, b and c."""
import json
import sys
from pathlib import Path
from types import SimpleNamespace

reports = {name: SimpleNamespace(**json.loads(Path(path).read_text()))
           for name, path in zip("abc", sys.argv[2:])}
if not eval(sys.argv[1], dict(reports)):
    sys.exit(f"{sys.argv[1]} is false for {reports}")
