"""Checks the nests of a report against limits such as 'axpy: offchip_bytes / 4 > 0.85 * cycles'.

Usage: limits.py REPORT SOURCE; the limits follow 'LIMIT ' in the source.
"""
import json
import re
import sys
from pathlib import Path

nests = json.loads(Path(sys.argv[1]).read_text())["nests"]
limits = re.findall(r"// LIMIT (\w+): (.*)", Path(sys.argv[2]).read_text())
assert limits
for function, limit in limits:
    [nest] = [nest for nest in nests if nest["function"] == function]
    nest["names"] = sorted(array["name"] for array in nest["arrays"])
    nest["stalls"] = nest["cycles"] - nest["cpu_cycles"]
    assert eval(limit, {}, nest), f"{function}: {limit} fails for {nest}"
