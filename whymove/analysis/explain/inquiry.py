"""What one question may draw on: the position, the agent and its decision, the analysis and a study."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from checkers.facts import Facts, facts_of
from checkers.move import Move
from checkers.position import Position
from checkers.tables.probe import why_not_covered
from search.agent import Agent
from search.decision import Decision
from whymove.analysis.explain.analysis import Analysis
from whymove.analysis.explain.claims.base import Claim
from whymove.analysis.explain.explanation import Explanation, Question, Verdict
from whymove.analysis.locating import (
    DecisionPoint,
    Location,
    QuestionError,
    StudyChoice,
    decision_point,
    setting_of,
)
from whymove.records.study import Setting
from whymove_base.arrow import Arrow

SOURCES = frozenset(("search", "tables", "model"))


def sources_named(source: str | Iterable[str]) -> frozenset[str]:
    """The board is not among them, since every answer draws on it."""
    names = source.replace(",", " ").lower().split() if isinstance(source, str) else list(source)
    if "all" in names:
        return SOURCES
    wanted = frozenset(names) - {"board"}
    if not wanted or not wanted <= SOURCES:
        raise QuestionError(f"the source must be all, or some of search, tables and model, not {source!r}")
    return wanted


def study_for(source: str | Iterable[str], study: StudyChoice) -> StudyChoice:
    """If the model alone is to answer, the newest study counts as named, and so sets the rules."""
    return (setting_of(study) or study) if study is True and sources_named(source) == {"model"} else study


@dataclass(frozen=True)
class Inquiry(DecisionPoint):
    sources: frozenset[str]

    @classmethod
    def of(
        cls,
        at: Position | Location | str,
        agent: Agent | str | None,
        seed: int | None,
        source: str | Iterable[str],
        study: StudyChoice,
        decision: Decision | None,
    ) -> "Inquiry":
        sources = sources_named(source)
        study = study if isinstance(at, Location) else study_for(sources, study)
        point = decision_point(at, agent, seed, study, decision, "search" in sources)
        if sources == {"model"} and not point.location.setting:
            raise QuestionError("there is no study whose model could answer; run `whymove study` first")
        if "search" not in sources and "tables" in sources and (cause := why_not_covered(point.position)):
            raise QuestionError(cause)
        return cls(point.location, point.agent, point.seed, point.given, sources)

    @property
    def setting(self) -> Setting | None:
        return self.location.setting if "model" in self.sources else None

    @property
    def model_only(self) -> bool:
        return self.sources == {"model"}

    @cached_property
    def analysis(self) -> Analysis:
        analysis = Analysis(self.position, "tables" in self.sources)
        if self.trusted:
            analysis.adopt(self.decision.candidates)
        return analysis

    @cached_property
    def facts(self) -> dict[Move, Facts]:
        return facts_of(self.position)

    def answer(
        self,
        question: Question,
        move: Move | str | None,
        chosen: Move | None,
        verdict: Verdict,
        claims: Sequence[Claim],
        arrows: tuple[Arrow, ...],
    ) -> Explanation:
        setting, logged = self.location.setting, self.logged
        return Explanation(
            question,
            self.position,
            None if move is None else str(move),
            tuple(claim for claim in claims if claim.part != "agent" or "search" in self.sources),
            verdict,
            chosen=str(chosen) if chosen else None,
            agent=None if self.model_only and not logged else self.spec,
            seed=None if self.model_only and not logged else self.seed,
            study=f"{setting.study.name}/{setting.name}" if setting and (logged or self.setting) else None,
            game=logged and logged.game,
            ply=logged and logged.ply,
            arrows=arrows,
        )
