"""The paper's decision graph: do two agents decide alike, and if so, which settles sooner or spends less?"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import isnan, nan
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from whymove.experiments.compare.figures import matrix, values_alike

ALIKE = 0.9  # of the agreement that the two have with themselves
NEAR_CHANCE = 0.05  # agreement so little above chance shows no shared preference
CLOSE = 0.1  # a divergence, in nats
UNEVEN = 0.2  # the divergence from an even spread at which a vector starts to show a preference
MARGIN = 0.05  # of the budget

Finding = Literal["different", "converges sooner", "spends less", "interchangeable", "budget unknown"]


@dataclass(frozen=True)
class Verdict:
    """On two agents. Where one is preferred, it is the first. Every figure covers the games of both."""

    first: str
    second: str
    finding: Finding
    alike_by: Literal["agreement", "divergence"] | None
    agreement: float
    chance: float
    own_agreement: float  # of each with itself under other seeds, averaged
    differ_surely: bool  # their agreement falls short of that by more than the 95% intervals allow
    divergence: float
    values_alike: float
    lead: float  # by how much of the budget the first settles sooner or spends less, or NaN
    sounder: str | None  # the one that, by the tables, clearly throws fewer results away

    @property
    def preferred(self) -> str | None:
        return None if isnan(self.lead) else self.first

    def __str__(self) -> str:
        both = f"{self.first} and {self.second}"
        yardsticks = f"chance {self.chance:.0%}, with themselves {self.own_agreement:.0%}"
        figures = f"they agree on {self.agreement:.0%} of moves ({yardsticks})"
        if self.finding == "different":
            if self.differ_surely:
                return f"{both} decide differently: {figures}."
            return f"{both} seem to decide differently, but it takes more games to tell: {figures}."
        is_vacuous = self.alike_by == "agreement" and self.agreement < self.chance + NEAR_CHANCE
        if self.alike_by == "divergence":
            figures = f"they divide their search alike (divergence {self.divergence:.2f})"
        if not isnan(self.values_alike):
            figures += f", and their values order {self.values_alike:.0%} of move pairs alike"
        advice = {
            "converges sooner": f"The graph prefers {self.first}, which settles {self.lead:.0%} of the budget sooner",
            "spends less": f"The graph prefers {self.first}, which saves {self.lead:.0%} of the budget",
            "interchangeable": "Neither clearly settles sooner or spends less",
            "budget unknown": "Neither can be preferred, since not both are held to the budget",
        }
        referee = f" By the tables, {self.sounder} throws fewer results away." if self.sounder else ""
        alike = "are alike only in choosing about as chance would" if is_vacuous else "decide alike"
        return f"{both} {alike}: {figures}. {advice[self.finding]}.{referee}"


def verdicts(measures: pd.DataFrame, agents: pd.DataFrame, pairs: pd.DataFrame) -> Iterator[Verdict]:
    agreement, chance, divergence = (
        matrix(pairs, column) for column in ("agreement", "chance", "divergence")
    )
    margins = (matrix(pairs, "agreement_high") - matrix(pairs, "agreement_low")) / 2
    groups = measures.groupby(["main", "shadow"]).indices
    for one, other in combinations(range(len(agents)), 2):
        if (one, other) not in groups or (other, one) not in groups:
            continue  # one of them never had a choice
        both, two = ([one, other], [other, one]), agents.iloc[[one, other]]
        shared = measures.iloc[[*groups[one, other], *groups[other, one]]]
        agreed, own, apart = agreement[both], agreement.diagonal()[[one, other]], divergence[both].mean()

        # Two weak searches agree with themselves little above chance, so 90% of that would prove nothing.
        shortfall, above_chance = own.mean() - agreed.mean(), own.mean() - chance[both].mean()
        by_agreement = shortfall <= np.clip(above_chance / 2, 0, (1 - ALIKE) * own.mean())
        doubt = np.linalg.norm(margins[np.ix_([one, other], [one, other])]) / 2
        # Two agents that search every move alike have no divergence, whatever they choose.
        by_divergence = apart <= CLOSE and (two["unevenness"] > UNEVEN).all()
        finding: Finding = "different"
        lead = nan
        if by_agreement or by_divergence:
            finding, lead = _preference(shared, one, two["held_to_budget"].all())
        first, second = two["agent"].iloc[:: -1 if lead < 0 else 1]
        yield Verdict(
            first,
            second,
            finding,
            alike_by="agreement" if by_agreement else "divergence" if by_divergence else None,
            agreement=agreed.mean(),
            chance=chance[both].mean(),
            own_agreement=own.mean(),
            differ_surely=bool(shortfall > doubt),
            divergence=apart,
            values_alike=values_alike(shared),
            lead=abs(lead),
            sounder=next(iter(two["agent"][two["thrown_away_high"] < two["thrown_away_low"].max()]), None),
        )


def _preference(shared: pd.DataFrame, one: int, held: bool) -> tuple[Finding, float]:
    if not held:
        return "budget unknown", nan
    if lead := _clear_lead(shared, one, "convergence"):
        return "converges sooner", lead
    if lead := _clear_lead(shared, one, "budget_used"):
        return "spends less", lead
    return "interchangeable", nan


def _clear_lead(shared: pd.DataFrame, one: int, column: str) -> float:
    """How much lower the figure is for agent `one`, or 0 if that is small or, game by game, in doubt."""
    leads = (shared[column] - shared[f"main_{column}"]) * (2 * (shared["main"] == one) - 1)
    by_game = leads.groupby(shared["game"]).mean()
    doubt = stdtrit(len(by_game) - 1, 0.975) * by_game.sem()
    lead = float(by_game.mean())
    return lead if abs(lead) >= MARGIN and abs(lead) > doubt else 0.0
