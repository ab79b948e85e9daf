"""Performance profiles, and runs solved over time."""

import numpy as np

from trifree.report.comparison import Comparison
from trifree.report.document import Figure, add_legend, log_scale, new_figure
from trifree.report.figures.marks import INSTANT, staggered
from trifree.report.statistics import performance_ratios, share_within

_STEPS = 300


def profile_figure(part: Comparison) -> list[Figure]:
    if not part.exact.solved.any():
        return []
    runs = part.runs[part.runs.exact]
    proofs = runs.time.clip(lower=INSTANT).where(runs.solved, np.inf)
    medians = proofs.groupby([runs.case, runs.series]).median().unstack()[part.exact.index]
    ratios = performance_ratios(medians)
    factors = np.geomspace(1, 2 * np.max(ratios, where=np.isfinite(ratios), initial=2), _STEPS)
    moments = np.geomspace(proofs.min() / 2, part.horizon, _STEPS)

    figure, (profile, solved) = new_figure(2, height=3.7)
    styles = part.drawn(part.exact)
    for index, (name, style) in enumerate(styles.items()):
        look = staggered(style, index, _STEPS)
        profile.plot(
            factors, 100 * share_within(ratios[:, index], factors), **look, ds="steps-post"
        )
        solved.plot(
            moments,
            100 * share_within(proofs[runs.series == name], moments),
            **look,
            ds="steps-post",
        )
    profile.set(xlabel="Factor over the fastest solver's time", ylabel="Cases solved (%)")
    solved.set(xlabel="Time (s)", ylabel="Runs solved (%)")
    for axes in (profile, solved):
        log_scale(axes, "x")
        axes.set_ylim(-3, 103)
    add_legend(figure, styles)
    caption = (
        "Left, the performance profile of Dolan and Moré: the share of cases that an exact solver "
        "proves within a factor of the fastest one's time, by the median seed. Right, the share of "
        "its runs that it has solved by each moment. Higher is better in both."
    )
    return [Figure(f"performance-profile{part.suffix}", figure, caption)]
