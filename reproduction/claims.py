"""Tests a claim on real data and on two controls, without which the test gives no verdict."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Generic, Self, TypeVar

import moveweave

from .lab import Lab, Measured, TooFewGames

Data = TypeVar("Data")

TOLERANCE = 0.05
# A test of a number must tell the paper's value from one that is this much smaller.
PLANTED_MISS = 0.15

HOLDS, FAILS, UNCLEAR = "holds", "fails", "unclear"
NO_VERDICT, NOT_TESTED = "no verdict", "not tested"


@dataclass(frozen=True)
class Finding:
    """The result of one test on one data set: the figures to print, and the outcome."""

    figures: str
    outcome: str


@dataclass(frozen=True)
class Control(Generic[Data]):
    """A data set of the real size, in which a claim is true, or false, by construction."""

    name: str
    make: Callable[[], Data]


@dataclass(frozen=True)
class Claim:
    text: str
    test: str
    paper: str
    ours: str
    verdict: str
    if_true: str = ""
    if_false: str = ""
    where: str = ""


def calibrated(
    text: str,
    test: str,
    judge: Callable[[Data], Finding],
    real: Data,
    true: Control[Data],
    false: Control[Data],
    paper: str = "",
) -> Claim:
    """Tests a claim, which gets a verdict only if the test passes `true` and not `false`."""
    ours = judge(real)
    if_true = _finding_of(true, judge)
    if_false = _finding_of(false, judge)
    goes_either_way = if_true.outcome == HOLDS and if_false.outcome in (FAILS, UNCLEAR)
    return Claim(
        text,
        test,
        paper,
        ours.figures,
        ours.outcome if goes_either_way else NO_VERDICT,
        control_cell(true.name, if_true, expected=HOLDS),
        control_cell(false.name, if_false, expected=FAILS),
    )


def control_cell(name: str, finding: Finding, expected: str) -> str:
    """Describes a control's finding, with its outcome only if that is not the expected one."""
    label = f"{name}: " if name else ""
    outcome = "" if finding.outcome == expected else f" ({finding.outcome})"
    return label + finding.figures + outcome


def _finding_of(control: Control[Data], judge: Callable[[Data], Finding]) -> Finding:
    try:
        return judge(control.make())
    except (moveweave.InputError, TooFewGames):
        return Finding("too few games", NOT_TESTED)


def number(
    text: str, paper: float, ours: Measured, planted: Callable[[float], float], style: str = ".2f"
) -> Claim:
    """Tests a paper's number. `planted` measures data built with a value, judged with our error."""

    def judge(value: float) -> Finding:
        miss = abs(value - paper)
        is_sure = miss > 2 * ours.error
        outcome = HOLDS if miss <= TOLERANCE * abs(paper) else FAILS if is_sure else UNCLEAR
        return Finding(format(Measured(value, ours.error * (value == ours.value)), style), outcome)

    def control(value: float) -> Control[float]:
        # These controls need no name, because the page's introduction says what they plant.
        return Control("", lambda: planted(value))

    true, false = control(paper), control(paper * (1 - PLANTED_MISS))
    test = f"Within {TOLERANCE:.0%}"
    return calibrated(text, test, judge, ours.value, true, false, format(paper, style))


def statement(figures: str, holds: bool) -> Finding:
    return Finding(figures, HOLDS if holds else FAILS)


def positive(figures: str, *differences: Measured) -> Finding:
    """Tests whether every difference is more than two standard errors above zero."""
    if any(each.value < -2 * each.error for each in differences):
        return Finding(figures, FAILS)
    is_sure = all(each.value > 2 * each.error for each in differences)
    return Finding(figures, HOLDS if is_sure else UNCLEAR)


def untested(text: str, cause: str, paper: str = "") -> Claim:
    return Claim(text, "", paper, cause, NOT_TESTED)


def each(values: Iterable[object], style: str) -> str:
    return "; ".join(format(value, style) for value in values)


ClaimTest = Callable[[Lab], Iterator[Claim]]


@dataclass
class Study:
    """The tests of one paper's claims, and the table rows that they have produced."""

    title: str
    remark: str
    tests: list[tuple[str, ClaimTest]] = field(default_factory=list)
    rows: list[tuple[Claim, list[str]]] = field(default_factory=list)

    def at(self, where: str) -> Callable[[ClaimTest], None]:
        """Registers a test. If it cannot run, its docstring is printed as the claim's text."""
        return lambda test: self.tests.append((where, test))

    def run(self, lab: Lab) -> Self:
        for where, test in self.tests:
            used: list[str] = []
            for claim in self._claims(test, lab):
                # A claim that used no command of its own lists those of the previous claim.
                fresh = lab.take_used()
                used = fresh if fresh or claim.verdict == NOT_TESTED else used
                print(f"{claim.text}: {claim.verdict}", file=sys.stderr)
                self.rows.append((replace(claim, where=where), used))
        return self

    @staticmethod
    def _claims(test: ClaimTest, lab: Lab) -> Iterator[Claim]:
        subject = (test.__doc__ or "").rstrip(".")
        try:
            yield from test(lab)
        except moveweave.NotFoundError:
            yield untested(subject, "The database is missing")
        except (moveweave.InputError, TooFewGames):
            yield untested(subject, "The database has too few such games")
