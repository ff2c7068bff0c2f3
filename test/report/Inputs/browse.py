"""browse.py PAGE...: opens pages of the current folder in headless Chromium, at the widths of a
laptop and a phone, and prints the text and the drawings of each section. Fails on any fault that
inspect.js finds, and on any message in the browser's console."""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

script = (Path(__file__).parent / "inspect.js").read_text()
frames = "".join(f'<iframe src="{page}" width="{width}" height="800"></iframe>'
                 for page in sys.argv[1:] for width in (1280, 360))
Path("frames.html").write_text(f"<!DOCTYPE html><script>{script}</script><body>{frames}</body>")

with tempfile.TemporaryDirectory() as profile:
    run = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         *(["--no-sandbox"] if os.geteuid() == 0 else []), f"--user-data-dir={profile}",
         "--allow-file-access-from-files", "--enable-logging=stderr", "--dump-dom",
         Path("frames.html").resolve().as_uri()],
        capture_output=True, text=True, check=True, timeout=300)
assert ":CONSOLE" not in run.stderr, run.stderr
seen = unquote(re.search(r"<body>([^<]*)</body>", run.stdout)[1])
print(seen)
assert "FAULT" not in seen, re.findall("== .*|FAULT.*", seen)
