"""Checks a report of random-accesses.c against a plain LRU cache fed with the printed trace."""
import json
import sys

size, ways, line = map(int, sys.argv[2:])
sets = [{} for _ in range(size // line // ways)]
frames = {}
moved = misses = 0
for entry in sys.stdin:
    offset, write = map(int, entry.split())
    frame = frames.setdefault(offset // 4096, len(frames))
    number = (frame * 4096 + offset % 4096) // line
    held = sets[number % len(sets)]
    if number not in held:
        misses += 1
        if len(held) == ways:
            moved += held.pop(next(iter(held)))
    held[number] = held.pop(number, 0) | write
moved += misses + sum(sum(held.values()) for held in sets)

with open(sys.argv[1]) as file:
    report = json.load(file)
assert 0 < misses < report["cache_accesses"], report
assert (report["cache_misses"], report["offchip_bytes"]) == (misses, moved * line), (report, misses)
