"""Prints the tables in docs/coverage.md: scripts/benchmark coverage"""

import argparse
from collections import defaultdict
from importlib import import_module
from multiprocessing import Pool
from pkgutil import iter_modules

import numpy as np

from benchmarks.coverage import studies
from benchmarks.coverage.simulation import measure

HEADS = {
    "coverage": "Interval, Cells, Worst, Median, Textbook worst, Textbook median, Width, Widest",
    "size": "Test of a true null, Cells, Worst, Median, Textbook worst, Textbook median",
    "power": "Test of a false null, Cells, Mean power, Textbook's, Largest shortfall",
}


def all_studies():
    names = (module.name for module in iter_modules(studies.__path__))
    modules = (import_module(f"{studies.__name__}.{name}") for name in names)
    return {name: study for module in modules for name, study in module.STUDIES.items()}


def figures(kind, default, textbook, widths):
    def shown(pick, values, factor=100, form=".1f"):
        return "" if np.isnan(values).all() else format(factor * pick(values), form)

    if kind == "power":
        shortfall = shown(np.nanmax, textbook - default)
        return [shown(np.nanmean, default), shown(np.nanmean, textbook), shortfall]
    picks = np.nanmin if kind == "coverage" else np.nanmax, np.nanmedian
    row = [shown(pick, rates) for rates in (default, textbook) for pick in picks]
    if kind == "coverage":
        row += [shown(pick, widths, 1, ".2f") for pick in (np.nanmedian, np.nanmax)]
    return row


def print_table(kind, rows, listed):
    heads = HEADS[kind].split(", ")
    print(f"\n| {' | '.join(heads)} |\n| --- |" + " ---: |" * (len(heads) - 1))
    for name, cells in rows.items():
        default, textbook, widths = np.array([rates[1:] for _, rates in cells]).T
        row = [name, str(len(cells)), *figures(kind, default, textbook, widths)]
        print(f"| {' | '.join(row)} |")
        merit = {"coverage": default, "size": -default, "power": default - textbook}[kind]
        for index in np.argsort(merit)[:listed]:
            print(f"    {100 * default[index]:.1f} ({100 * textbook[index]:.1f}) {cells[index][0]}")


def main():
    known = all_studies()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"any of: {', '.join(known)}")
    parser.add_argument("--trials", type=int, default=1000, help="for each cell")
    parser.add_argument("--worst", type=int, default=0, help="also list so many worst cells")
    parser.add_argument("--processes", type=int, help="default: one for each core")
    arguments = parser.parse_args()
    chosen = (known[name] for name in arguments.studies or known)
    tasks = [(trial, cell, arguments.trials) for trial, cells in chosen for cell in cells]
    tables = {kind: defaultdict(list) for kind in HEADS}
    with Pool(arguments.processes) as pool:
        for cell, results in pool.imap(measure, tasks, chunksize=4):
            for name, rates in results.items():
                name, *field = [name] if isinstance(name, str) else name
                tables[rates.kind][name].append(((*field, *cell), rates))
    for kind, rows in tables.items():
        if rows:
            print_table(kind, rows, arguments.worst)


if __name__ == "__main__":
    main()
