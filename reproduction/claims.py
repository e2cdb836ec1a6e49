"""A claim, and the rules that give its verdict."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import moveweave

from .lab import Lab, Measured, TooFewGames

AGREES, NEAR = 0.05, 0.15


@dataclass(frozen=True)
class Claim:
    text: str
    paper: str
    ours: str
    verdict: str
    where: str = ""


def number(text: str, paper: float, ours: Measured, style: str = ".2f") -> Claim:
    miss = abs(ours.value - paper)
    agrees = miss <= max(AGREES * abs(paper), 2 * ours.error)
    verdict = "agrees" if agrees else "near" if miss <= NEAR * abs(paper) else "differs"
    return Claim(text, format(paper, style), format(ours, style), verdict)


def statement(text: str, ours: str, holds: bool, paper: str = "") -> Claim:
    return Claim(text, paper, ours, "holds" if holds else "fails")


def positive(text: str, ours: str, *differences: Measured) -> Claim:
    """A statement that each of some differences is above zero."""
    if any(each.value < -2 * each.error for each in differences):
        return statement(text, ours, False)
    return Claim(
        text,
        "",
        ours,
        "holds" if all(each.value > 2 * each.error for each in differences) else "unclear",
    )


def untested(text: str, cause: str, paper: str = "") -> Claim:
    return Claim(text, paper, cause, "not tested")


Test = Callable[[Lab], Iterator[Claim]]


@dataclass
class Study:
    """One paper's claims."""

    title: str
    remark: str
    tests: list[tuple[str, Test]] = field(default_factory=list)
    rows: list[tuple[Claim, str, list[str]]] = field(default_factory=list)

    def at(self, where: str) -> Callable[[Test], None]:
        """Registers the test of one place in the paper. Its docstring names it if it is not run."""
        return lambda test: self.tests.append((where, test))

    def run(self, lab: Lab) -> Self:
        for where, test in self.tests:
            used: tuple[str, list[str]] = ("", [])
            for claim in self._claims(test, lab):
                # A claim that ran nothing new rests on the commands of the one before.
                fresh = lab.take_used()
                used = fresh if fresh[1] or claim.verdict == "not tested" else used
                self.rows.append((replace(claim, where=where), *used))
        return self

    @staticmethod
    def _claims(test: Test, lab: Lab) -> Iterator[Claim]:
        subject = (test.__doc__ or "").rstrip(".")
        try:
            yield from test(lab)
        except moveweave.NotFoundError:
            yield untested(subject, "The database is missing")
        except (moveweave.InputError, TooFewGames):
            yield untested(subject, "The database has too few such games")
