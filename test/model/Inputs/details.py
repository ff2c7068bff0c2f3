"""details.py REPORT: prints what a report says of each nest, and fails unless its timeline and its
maps of the chip add up to its counts."""
import json
import sys

report = json.load(open(sys.argv[1], encoding="utf-8"))
figures, timeline = report["figures"], report["timeline"]

for part in [report, *report["nests"]]:
    buffers = part["buffers"]
    assert sum(buffer["bytes"] for buffer in buffers) == part["onchip_peak_bytes"], part
    ends = [buffer["offset"] + buffer["bytes"] for buffer in buffers]
    starts = [buffer["offset"] for buffer in buffers[1:]] + [figures.get("onchip.size", 0)]
    assert all(end <= start for end, start in zip(ends, starts)), buffers

width, running = timeline["slice_cycles"], timeline["running"]
tracks = {track["track"]: track["busy"] for track in timeline["tracks"]}
assert len(running) == -(-report["cycles"] // width) and 256 <= len(running) <= 512
assert sum(tracks["processor"]) == report["cpu_cycles"]
bus = [sum(cycles) for cycles in zip(*(tracks.get(name, [0] * len(running)) for name in
                                       ("page_loads", "page_stores", "cache_lines")))]
left_dirty = report["offchip_bytes"] - sum(bus) * figures["memory.bandwidth"]
assert max(bus) <= width and 0 <= left_dirty <= figures["cache.size"], left_dirty

for number, nest in enumerate(report["nests"]):
    spans = " ".join(f"{span['first']}-{span['last']}" for span in nest["spans"])
    print(f"nest {nest['line']}: lines {spans}")
    for array in sorted(nest["arrays"], key=lambda array: array["name"]):
        print(f"  array {array['name']}: {'; '.join(array['classes'])}")
    for tiles in nest["tiles"]:
        axes = ", ".join(f"{a['loop']} {a['size']} of {a['length']}" for a in tiles["axes"])
        print(f"  tiles in {tiles['runs']} runs: {axes}")
    for buffer in nest["buffers"]:
        print(f"  buffer {buffer['array']}: {buffer['bytes']} from {buffer['place']}")
    for remark in nest["remarks"]:
        print(f"  {remark['kind']} {remark['line']}: {remark['text']}")
    # Those that lie wholly in the nest, if it runs once.
    slices = [i for i in range(len(running) - 1) if running[i] == running[i + 1] == number]
    for name, busy in tracks.items():
        if len(slices) > 8:
            shares = [100 * busy[i] // width for i in slices[2:]]
            print(f"  {name}: {min(shares)} to {max(shares)}%")
