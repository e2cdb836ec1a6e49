"""Tests whether the network guides a Monte Carlo program, from reproduction/monte_carlo's games."""

import random
from collections.abc import Iterator

from ..claims import FAILS, HOLDS, UNCLEAR, Claim, Control, Finding, calibrated, untested
from ..lab import Lab
from ..monte_carlo.elo import Difference, share_for
from ..monte_carlo.matches import EQUAL_PLAYOUTS, EQUAL_TIME, Ledger, Pairing
from .study import STUDY

PLANTED_ELO = 50
BUDGETS = {EQUAL_PLAYOUTS: "at equal playouts", EQUAL_TIME: "at equal time"}
CLAIMS = {
    "none": "Network priors beat no priors in a Monte Carlo search",
    "patterns": "Network priors beat pattern priors",
}


def judge(pairs: list[int]) -> Finding:
    found = Difference.of(pairs)
    outcome = HOLDS if found.low > 0 else FAILS if found.high < 0 else UNCLEAR
    return Finding(f"{found} Elo", outcome)


def planted(elo: int, pairs: int) -> Control[list[int]]:
    def make() -> list[int]:
        rng = random.Random(0)
        return [sum(rng.random() < share_for(elo) for _ in range(2)) for _ in range(pairs)]

    return Control(f"Planted {elo}", make)


@STUDY.at("Conclusion")
def monte_carlo(lab: Lab) -> Iterator[Claim]:
    """The network could guide a Monte Carlo program."""
    for rival, claim in CLAIMS.items():
        for budget, words in BUDGETS.items():
            text = f"{claim}, {words}"
            pairing = Pairing("network", rival, budget)
            pairs = Ledger(lab.matches).pairs(pairing) if lab.matches else []
            if len(pairs) < 2:
                yield untested(text, "The matches were not played")
                continue
            lab.note_used("python3 -m reproduction.monte_carlo go/9x9-human.tar.xz MATCHES")
            test = f"The 95% interval of {2 * len(pairs):,} games is above 0"
            controls = planted(PLANTED_ELO, len(pairs)), planted(0, len(pairs))
            yield calibrated(text, test, judge, pairs, *controls)
