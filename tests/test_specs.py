"""Specs, budgets and limits, as they are typed."""

import pytest

import trifree
from trifree.specs import parse_spec
from trifree.units import parse_budget, parse_bytes, parse_seconds


def test_a_share_is_rounded_down_exactly():
    assert parse_budget("29%", 100) == 29  # in floats, 0.29 × 100 is below 29
    assert parse_budget("15%", 3675) == 551
    assert parse_budget(" 0.5 %", 1000) == 5


@pytest.mark.parametrize("budget", ["-3", -3, "abc", "", "1.5", 0.15, "-5%", "%", True])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(trifree.InputError, match="budget"):
        parse_budget(budget, 100)


def test_limits():
    assert [parse_seconds(text) for text in ("500ms", "10", "10s", "2m", "1 h")] == [
        0.5,
        10,
        10,
        120,
        3600,
    ]
    assert [parse_bytes(text) for text in ("4GB", "1.5 gb", "1MiB")] == [4e9, 1.5e9, 2**20]
    for bad in ("0s", "-1", "soon", "3 weeks", float("nan")):
        with pytest.raises(trifree.InputError, match="time limit"):
            parse_seconds(bad)


def test_paths_and_values_may_hold_separators():
    assert parse_spec(r"C:\a,b.csv:score=x,y,seed=1") == (
        r"C:\a,b.csv",
        {"score": "x,y", "seed": "1"},
    )


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("wart", "valid ones: .*ward"),
        ("cameras:people=3", "valid ones: .*persons"),
        ("cameras:k=three", "whole number"),
        ("cameras:noise=nan", "finite"),
        ("cameras:k=1", "at least 2"),
        ("cameras:k=3,k=4", "twice"),
        ("complete:n=1000000", "limit"),
    ],
)
def test_a_bad_spec_names_its_cause(spec, cause):
    with pytest.raises(trifree.InputError, match=cause):
        trifree.load(spec)


@pytest.mark.parametrize("family", ["cameras:miss=0.3,", "uniform:", "sparse:"])
def test_a_seed_fixes_a_generated_graph(family):
    first, again, other = (trifree.load(f"{family}seed={seed}").content_hash for seed in (1, 1, 2))
    assert first == again != other
