"""damage.py REPORT COUNT: spoils one value of the report at a time. `pagelane report` must either
write a whole page, or give an error and write none."""
import json
import random
import subprocess
import sys
from pathlib import Path

WRONG = [None, -1, 0, 0.5, 1e19, 1e300, 2**31 - 2, 2**40, "", "<b>\x1b", [], [[]], {}, True]
random.seed(1)
original = Path(sys.argv[1]).read_text(encoding="utf-8")
page, statuses = Path("damaged.html"), set()

for _ in range(int(sys.argv[2])):
    holder = report = json.loads(original)
    while True:
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        deeper = [key for key in keys if holder[key] and isinstance(holder[key], (dict, list))]
        if not deeper or random.random() < 0.3:
            break
        holder = holder[random.choice(deeper)]
    key, wrong = random.choice(keys), random.choice(WRONG)
    if wrong is None:
        del holder[key]
    else:
        holder[key] = wrong
    Path("damaged.json").write_text(json.dumps(report))
    page.unlink(missing_ok=True)
    files = ["damaged.json", sys.argv[1]][:random.choice([1, 2])]
    run = subprocess.run(["pagelane", "report", f"--html={page}", *files], capture_output=True)
    if run.returncode == 0:
        text = page.read_text(encoding="utf-8")
        assert text.endswith("</html>\n") and "<b>\x1b" not in text, (key, wrong)
        assert b"\x1b" not in run.stdout + run.stderr, (key, wrong)
    else:
        assert run.returncode == 1 and not page.exists(), (key, wrong, run)
        assert run.stderr.startswith(b"pagelane: error: damaged.json: not a report: "), run
    statuses.add(run.returncode)
assert statuses == {0, 1}
