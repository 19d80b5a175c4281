"""Print the table: python -m benchmarks [NAME ...]"""

import compileall
import sys

from msanalysis.solver import paths

from . import analysis, batches, clicks, games, levels, limits, processes, releases, server, variants, ways_in
from .inputs import ROOT
from .measure import Row, Unavailable

GROUPS = {
    "check": batches.check,
    "check-command": batches.check_command,
    "probabilities": analysis.probabilities,
    "analyze": analysis.analyze,
    "scattered": analysis.scattered,
    "find-guesses": batches.find_guesses,
    "simulate": games.simulate,
    "start-up": processes.start_up,
    "first-run": processes.first_run,
    "release": releases.against_the_release,
    "budgets": limits.budgets,
    "memory": limits.memory,
    "jobs": processes.jobs,
    "million": processes.million,
    "huge": analysis.huge,
    "generate": batches.generate,
    "ranked": analysis.ranked,
    "variants": variants.speed,
    "levels": levels.speed,
    "endgames": analysis.endgames,
    "bayesweeper": games.bayesweeper,
    "screenshots": ways_in.screenshots,
    "review": ways_in.reviews,
    "par": clicks.par,
    "stacks": ways_in.stacks,
    "serve": server.under_strain,
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"the benchmarks are {', '.join(GROUPS)}; not {', '.join(unknown)}")
    print("| work | peer | ours | peer's | result | goal | met |\n|---|---|---|---|---|---|---|")
    # pip leaves bytecode behind, as it did for the peers; an editable install may have none.
    for package in ("msanalysis", "cli"):
        compileall.compile_dir(ROOT / package, quiet=1)
    paths.compile_all()
    rows: list[Row] = []
    for name in names or GROUPS:
        try:
            for row in GROUPS[name]():
                rows.append(row)
                print(row, flush=True)
        except Unavailable as reason:
            print(f"skipped the rest of {name}: {reason}", file=sys.stderr)
    return int(not all(row.met for row in rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
