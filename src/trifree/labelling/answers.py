"""Questions that were asked, and what was said."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trifree.labelling.pairs import Keys, Mask, among, distinct

NO, YES, UNSURE, PENDING = range(4)


@dataclass(frozen=True)
class Answers:
    """A row per question: its pair, its reply, and how often that reply was given again."""

    pair: Keys = field(default_factory=lambda: np.empty(0, np.int64))
    reply: NDArray[np.int8] = field(default_factory=lambda: np.empty(0, np.int8))
    rechecks: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, pair: Keys, reply: NDArray[Any]) -> "Answers":
        return cls(pair, reply.astype(np.int8), np.zeros(len(pair), np.int64))

    def __len__(self) -> int:
        return len(self.pair)

    def __add__(self, later: "Answers") -> "Answers":
        return Answers(
            np.concatenate((self.pair, later.pair)),
            np.concatenate((self.reply, later.reply)),
            np.concatenate((self.rechecks, later.rechecks)),
        )

    def corrected_by(self, corrections: "Answers") -> "Answers":
        """Both sets of rows, with the old rows of each pair that was answered again made idle."""
        again = corrections.pair[corrections.reply != PENDING]
        old = among(self.pair, again)
        earlier = np.sort(self.pair[old & (self.reply != PENDING)])
        pair = corrections.pair
        rechecks = np.searchsorted(earlier, pair, side="right") - np.searchsorted(earlier, pair)
        idle = np.where(old & self.decided, UNSURE, self.reply).astype(np.int8)
        replaced = Answers(self.pair, idle, self.rechecks)
        return replaced + Answers(pair, corrections.reply, rechecks)

    @property
    def decided(self) -> Mask:
        return self.reply <= YES

    def saying(self, reply: int) -> Keys:
        return self.pair[self.reply == reply]

    def at_best(self, reply: int) -> Keys:
        """The pairs that have this reply in some row, and no more definite one in any."""
        pairs = distinct(self.saying(reply))
        return pairs[~among(pairs, self.pair[self.reply < reply])]
