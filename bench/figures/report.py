"""The time, memory and size of reports, on made-up results."""

import tempfile
from pathlib import Path

from bench.figures.measure import show, trifree_cost
from tests.report.records import save, study


def main() -> None:
    for solvers, cases, seeds, target in (
        (1, 1, 1, ""),
        (17, 70, 3, ""),
        (15, 667, 1, "30 s, 10 MB"),
        (15, 6670, 1, "ten times the row above"),
    ):
        with tempfile.TemporaryDirectory() as scratch:
            results, out = save(Path(scratch), study(solvers, cases, seeds)), Path(scratch, "out")
            seconds, peak = trifree_cost("report", str(results), "--out", str(out))
            size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
        show(
            f"report, solvers × cases × seeds: {solvers} × {cases:,} × {seeds}",
            f"{seconds:.1f} s, {size / 1e6:.1f} MB of files, {peak / 1e6:.0f} MB of memory",
            target,
        )


if __name__ == "__main__":
    main()
