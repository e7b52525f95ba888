"""What one question may draw on: the position, the agent and its decision, the analysis and a study."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from checkers.errors import GameOverError
from checkers.facts import Facts, facts_of
from checkers.move import Move
from checkers.picture import status
from checkers.position import Position
from checkers.tables.probe import why_not_covered
from search.agent import Agent
from search.decision import Decision
from whymove.agents.registry import agent as agent_named
from whymove.agents.registry import is_built_in
from whymove.analysis.explain.analysis import Analysis
from whymove.analysis.explain.claims.base import Claim
from whymove.analysis.explain.explanation import Explanation, Question, Verdict
from whymove.analysis.explain.moment import Logged, Moment, QuestionError, StudyChoice, locate, setting_of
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
class Inquiry:
    moment: Moment
    sources: frozenset[str]
    agent: Agent  # for any search that the question needs
    seed: int
    given: Decision | None

    @classmethod
    def of(
        cls,
        at: Position | Moment | str,
        agent: Agent | str | None,
        seed: int | None,
        source: str | Iterable[str],
        study: StudyChoice,
        decision: Decision | None,
    ) -> "Inquiry":
        sources = sources_named(source)
        moment = _moment(at, study if isinstance(at, Moment) else study_for(sources, study))
        position, logged = moment.position, moment.logged
        if position.outcome():
            raise GameOverError(f"the game is over: {status(position).lower()}")
        if sources == {"model"} and not moment.setting:
            raise QuestionError("there is no study whose model could answer; run `whymove study` first")
        if "search" not in sources and "tables" in sources and (cause := why_not_covered(position)):
            raise QuestionError(cause)
        if decision and [candidate.move for candidate in decision.candidates] != position.legal_moves():
            raise QuestionError("the decision was not made in this position")

        asked = None if agent is None else agent_named(agent)
        if logged and (decision or seed not in (None, logged.seed) or (asked and asked.spec != logged.agent)):
            moment = replace(moment, logged=None)  # another decision than the logged one is wanted
        if asked is None:
            asked = _usual_agent(moment, sources)
        if moment.logged:
            return cls(moment, sources, asked, moment.logged.seed, moment.logged.decision)
        return cls(moment, sources, asked, seed or 0, decision)

    @property
    def position(self) -> Position:
        return self.moment.position

    @property
    def logged(self) -> Logged | None:
        return self.moment.logged

    @property
    def setting(self) -> Setting | None:
        return self.moment.setting if "model" in self.sources else None

    @property
    def model_only(self) -> bool:
        return self.sources == {"model"}

    @property
    def spec(self) -> str:
        """The agent that made the decision."""
        return self.logged.agent if self.logged else self.agent.spec

    @property
    def trusted(self) -> bool:
        """Whether the agent's proofs count. Those of someone's own agent are only its opinion."""
        return is_built_in(self.spec)

    @cached_property
    def decision(self) -> Decision:
        return self.given or self.agent.decide(self.position, self.seed)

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
        setting, logged = self.moment.setting, self.logged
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


def _moment(at: Position | Moment | str, study: StudyChoice) -> Moment:
    if isinstance(at, Moment):
        return at if study is True or at.logged else replace(at, setting=setting_of(study), named=bool(study))
    if isinstance(at, Position):
        return Moment(at, () if at.last_move else (at,), setting_of(study), named=study is not True)
    if not isinstance(at, str):
        raise QuestionError(f"ask about a Position or a FEN, not {type(at).__name__}")
    return locate(at, study=study)


def _usual_agent(moment: Moment, sources: frozenset[str]) -> Agent:
    """That of a study which was named, and else the hybrid."""
    setting, side = moment.setting if moment.named else None, moment.position.side
    if player := setting and setting.player(side):
        return player
    if setting and not moment.logged and "search" in sources:
        raise QuestionError(setting.why_no_player(side))
    return agent_named("hybrid")  # only to look ahead, or not at all
