"""Prints the figures behind docs/performance.md: scripts/benchmark speed"""

import argparse

from benchmarks.speed import doors, sections, studies

SECTIONS = {
    section.__name__: section
    for section in (
        doors.in_process,
        sections.shapes,
        sections.endpoints,
        doors.doors,
        studies.studies,
        sections.others,
        sections.summaries,
        sections.throughput,
        doors.start_up,
    )
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=f"any of: {', '.join(SECTIONS)}")
parser.add_argument("--rows", type=int, nargs="+", default=[100, 10_000, 10**6, 10**7])
arguments = parser.parse_args()

for name in arguments.sections or SECTIONS:
    print(f"\n### {SECTIONS[name].__doc__}\n")
    for index, row in enumerate(SECTIONS[name](arguments.rows)):
        print("| " + " | ".join(row) + " |", flush=True)
        if index == 0:
            print("| --- |" + " ---: |" * (len(row) - 1))
