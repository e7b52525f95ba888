"""Explains a checkers agent: why this move, why not that one, what next?"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each name loads on first use, so that `whymove --help` never waits for numba or pandas.
_HOMES = {
    "Position": "checkers.position",
    "Move": "checkers.move",
    "perft": "checkers.perft",
    "look_inside": "whymove.inside.inspection",
    "probe": "checkers.tables.probe",
    "probe_moves": "checkers.tables.probe",
    "solve": "checkers.tables.solve",
    "Decision": "search.decision",
    "Candidate": "search.decision",
    "agent": "whymove.agents",
    "why": "whymove.explain.questions",
    "why_not": "whymove.explain.questions",
    "what_next": "whymove.explain.questions",
    "locate": "whymove.explain.moment",
    "Explanation": "whymove.explain.explanation",
    "mine": "whymove.mined.run",
    "read_log": "mining.files.readers",
    "read_pdn": "checkers.pdn",
    "review_games": "whymove.review.run",
    "serve": "whymove.web.server",
    "open_study": "whymove.study.store",
    "run_study": "whymove.study.run",
    "run_playtest": "whymove.playtest.run",
    "run_tournament": "whymove.tournament.run",
    "compare": "whymove.comparison.run",
    "facts_of": "checkers.facts",
    "add_features": "whymove.features",
    "log_of": "mining.views",
    "study_rules": "whymove.rulebook",
    "study_states": "whymove.states",
    "evolve_fsm": "whymove.evolve.fsm",
    "evolve_utility": "whymove.evolve.utility",
    "known_answers": "whymove.evolve.known",
    "Rulebook": "mining.rules",
    "judge": "whymove.rule_agent",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'whymove' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
