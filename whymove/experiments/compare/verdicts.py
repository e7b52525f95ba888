"""The paper's decision graph: do two agents decide alike, and if so, which settles sooner or spends less?"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import isnan, nan
from typing import Literal

import numpy as np
import pandas as pd

from whymove.common.intervals import clustered, student
from whymove.experiments.compare.figures import matrix, values_alike

ALIKE = 0.9  # of the agreement that the two have with themselves
NEAR_CHANCE = 0.05  # agreement so little above chance shows no shared preference
CLOSE = 0.1  # a divergence, in nats
UNEVEN = 0.2  # the divergence from an even spread at which a vector starts to show a preference
MARGIN = 0.05  # of the budget
WIDE_GAP = 0.02  # between two shares of critical positions that are thrown away
FEWEST_PARTINGS = 6  # a sign test can show nothing with fewer

Finding = Literal["different", "converges sooner", "spends less", "interchangeable", "budget unknown"]


@dataclass(frozen=True)
class PairVerdict:
    """The graph's verdict on two agents. Where one is preferred, it is the first."""

    first: str
    second: str
    finding: Finding
    alike_by: Literal["agreement", "divergence"] | None
    agreement: float
    chance: float
    own_agreement: float  # of each with itself under other seeds, averaged
    differ_surely: bool  # one is sounder, or their agreement falls short by more than the 95% intervals allow
    divergence: float
    values_alike: float
    lead: float  # by how much of the budget the first settles sooner or spends less, or NaN
    sounder: str | None  # the one that, by the referee, clearly throws fewer results away
    critical: int  # the positions in which some move throws the result away
    first_throws: float  # the share of those in which the first agent chose such a move
    second_throws: float
    where: str = ""  # a sentence on the situation in which they part most, if one was found

    @property
    def preferred(self) -> str | None:
        return None if isnan(self.lead) else self.first

    def __str__(self) -> str:
        both = f"{self.first} and {self.second}"
        yardsticks = f"chance {self.chance:.0%}, with themselves {self.own_agreement:.0%}"
        figures = f"they agree on {self.agreement:.0%} of moves ({yardsticks})"
        shares = {self.first: self.first_throws, self.second: self.second_throws}
        better, worse = sorted(shares, key=shares.__getitem__)
        thrown = (
            f"{self.critical:,} critical positions, {worse} throws away {shares[worse]:.1%} "
            f"and {better} {shares[better]:.1%}"
        )
        if self.sounder:
            parting = f"They part where the result is at stake: of {thrown}. {self.where}"
            return f"{both} decide differently: {figures}. {parting.strip()}"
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
        referee = f" Of {thrown}, which may be chance." if shares[worse] > shares[better] else ""
        alike = "are alike only in choosing about as chance would" if is_vacuous else "decide alike"
        if shares[worse] - shares[better] >= WIDE_GAP and not is_vacuous:
            alike = "cannot be told apart in these games"
        return f"{both} {alike}: {figures}. {advice[self.finding]}.{referee}"


def verdicts(measures: pd.DataFrame, agents: pd.DataFrame, pairs: pd.DataFrame) -> Iterator[PairVerdict]:
    """Walk each pair of agents through the graph. Agreement and effort are those of the two agents' own games."""
    thrown = thrown_away(measures).reindex(columns=range(len(agents)))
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
        # Results turn on few moves, so agents can agree on most and still differ in what matters.
        sounder = _sounder(thrown, one, other)
        if sounder is not None:
            by_agreement = by_divergence = False
        finding: Finding = "different"
        lead = nan
        if by_agreement or by_divergence:
            finding, lead = _preference(shared, one, two["held_to_budget"].all())
        first, second = (other, one) if lead < 0 else (one, other)
        yield PairVerdict(
            agents["agent"][first],
            agents["agent"][second],
            finding,
            alike_by="agreement" if by_agreement else "divergence" if by_divergence else None,
            agreement=agreed.mean(),
            chance=chance[both].mean(),
            own_agreement=own.mean(),
            differ_surely=sounder is not None or bool(shortfall > doubt),
            divergence=apart,
            values_alike=values_alike(shared),
            lead=abs(lead),
            sounder=None if sounder is None else agents["agent"][sounder],
            critical=len(thrown),
            first_throws=thrown[first].mean(),
            second_throws=thrown[second].mean(),
        )


def closest_first(found: Iterable[PairVerdict]) -> list[PairVerdict]:
    """Sort the pairs by how far above chance they agree."""
    return sorted(found, key=lambda verdict: verdict.chance - verdict.agreement)


def thrown_away(measures: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each critical position and a column for each shadow, with 1 where it threw the result away."""
    critical = measures.dropna(subset="thrown_away")
    return critical.set_index(["main", "game", "ply", "shadow"])["thrown_away"].unstack()


def _sounder(thrown: pd.DataFrame, one: int, other: int) -> int | None:
    """Return the agent that clearly errs less in the positions where only one of the two errs (McNemar's test)."""
    by_game = thrown[one][thrown[one] != thrown[other]].groupby("game")
    if by_game.count().sum() < FEWEST_PARTINGS:
        return None
    share = clustered(by_game.sum().to_numpy(), by_game.count().to_numpy())
    return other if share.low > 0.5 else one if share.high < 0.5 else None


def _preference(shared: pd.DataFrame, one: int, held: bool) -> tuple[Finding, float]:
    if not held:
        return "budget unknown", nan
    if lead := _clear_lead(shared, one, "convergence"):
        return "converges sooner", lead
    if lead := _clear_lead(shared, one, "budget_used"):
        return "spends less", lead
    return "interchangeable", nan


def _clear_lead(shared: pd.DataFrame, one: int, column: str) -> float:
    """Return how much lower the figure is for agent `one`, or 0 if that is small or, game by game, in doubt."""
    leads = (shared[column] - shared[f"main_{column}"]) * (2 * (shared["main"] == one) - 1)
    by_game = leads.groupby(shared["game"]).mean().dropna()
    if len(by_game) < 2:
        return 0.0
    lead, low, high = student(by_game)
    return lead if abs(lead) >= MARGIN and (low > 0 or high < 0) else 0.0
