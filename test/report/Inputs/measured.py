"""measured.py SCALAR VECTOR: prints FileCheck lines for the figures that two reports give by
Hockney's equations. Fails unless the timeline has all of the unit's cycles."""
import json
import sys

scalar, vector = (json.load(open(path, encoding="utf-8")) for path in sys.argv[1:])
unit = vector["vector_cycles"]
tracks = {track["track"]: track["busy"] for track in vector["timeline"]["tracks"]}
assert sum(tracks["vector_unit"]) == unit

gain, share = scalar["cycles"] / vector["cycles"], unit / vector["cycles"]
speed = (gain - 1) / share + 1
for name, value in [("V,", f"{speed * share / gain:.3f}"), ("α,", f"{speed:.3g}"),
                    ("E,", f"{gain:.3g}"), ("β,", f"{share:.3f}")]:
    print(f"CHECK: {name} {{{{.*}}}} {value}{{{{$}}}}")
