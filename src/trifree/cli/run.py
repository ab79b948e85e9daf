from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from trifree.cli.options import Force, Plugins


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def command(
    suite: Annotated[
        str | None,
        typer.Argument(metavar="[SUITE]", help="A TOML file or a built-in name. Default: quick."),
    ] = None,
    instance: Annotated[list[str] | None, _option("SPEC", "An instance. Repeatable.")] = None,
    solver: Annotated[list[str] | None, _option("SPEC", "A solver. Repeatable.")] = None,
    budget: Annotated[list[str] | None, _option("B", "Such as 551 or 15%. Repeatable.")] = None,
    group: Annotated[list[str] | None, _option("NAME", "Only this group. Repeatable.")] = None,
    seeds: Annotated[int | None, _option("N", "Run with the seeds 0 to N − 1.")] = None,
    time_limit: Annotated[str | None, _option("T", "For each run, such as 10s or 2m.")] = None,
    memory_limit: Annotated[str | None, _option("M", "For each run, such as 4GB.")] = None,
    gap: Annotated[float | None, _option("G", "Stop each run at this relative gap.")] = None,
    threads: Annotated[list[int] | None, _option("N", "For each run. Repeatable.")] = None,
    problem: Annotated[str | None, _option("SPEC", "triangle-free, ncr or ncr:k=0.2.")] = None,
    jobs: Annotated[int, _option("N", "Runs side by side, as far as the cores allow.")] = 1,
    scheduler: Annotated[str | None, _option("ADDRESS", "Run on this Dask cluster.")] = None,
    rerun: Annotated[
        list[str] | None, _option("SOLVER", "Run again despite stored results. Repeatable.")
    ] = None,
    out: Annotated[Path | None, _option("DIR", "The default is results/SUITE.")] = None,
    report: Annotated[bool, typer.Option(help="Write the report when the runs are made.")] = True,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only print the runs to make, and their longest time.")
    ] = False,
    force: Force = False,
    plugin: Plugins = None,
) -> None:
    """Run a suite, from where it last stopped, and write a report.

    Options replace the suite's own values. With --instance, no suite is needed.
    """
    from trifree.workers.slot import early_slot

    with nullcontext() if scheduler else early_slot():
        from trifree.api import run_and_report
        from trifree.cli.progress import suite_progress, typed_command
        from trifree.suites.run import dry_run as runs_to_make
        from trifree.suites.suite import choose_suite

        lists = {"instances": instance, "solvers": solver, "budgets": budget, "seeds": seeds}
        limits = {"time_limit": time_limit, "memory_limit": memory_limit, "gap": gap}
        options = {**lists, **limits, "threads": threads, "problem": problem}
        chosen = choose_suite(suite, options, group or ())
        folder = out or chosen.default_folder
        running: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler, "rerun": rerun or ()}
        if dry_run:
            print(*runs_to_make(chosen, folder, **running), sep="\n")
            return
        tally = run_and_report(
            chosen,
            folder,
            (lambda page: print(f"Report: {page}")) if report else None,
            force,
            command=typed_command(),
            display=suite_progress,
            **running,
        )
    print(tally.summary())
    raise typer.Exit(tally.exit_status)
