"""Measures everything in docs/performance.md, on data from a fresh seed, and prints the worst gap first."""

import argparse
import os
import platform
import secrets

from tests.benchmarks import browser, drawing, engine, hall, server, storage, teaching, worlds

PARTS = {
    part.__name__.rpartition(".")[2]: part
    for part in (engine, worlds, drawing, server, storage, teaching, hall, browser)
}

parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
options = parser.parse_args()

print(f"Seed {options.seed}; {os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
results = [result for name in options.parts or PARTS for result in PARTS[name].measure(options.seed)]
print("| What | Measured | Target | Gap | Detail |\n|---|---|---|---|---|")
for result in sorted(results, key=lambda result: -result.gap):
    print(result)
