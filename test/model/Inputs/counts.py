"""Prints a report's main counts on two lines, and checks that its cycles add up."""
import json
import sys

report = json.load(sys.stdin)
parts = [report[f"{part}_cycles"] for part in ("cpu", "latency_stall", "throughput_stall")]
assert sum(parts) == report["cycles"] and min(parts) >= 0, report
print(report["cycles"], "cycles =", " + ".join(map(str, parts)))
names = ("flops", "cache_accesses", "cache_misses", "page_loads", "page_stores", "offchip_bytes")
print(", ".join(f"{report[name]} {name}" for name in names if report[name]))
