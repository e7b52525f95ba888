"""Explains a game-playing agent: its habits, its weak spots, and why it made a move."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

__version__ = "0.2.0"

# Each name loads on first use, so that `whymove --help` never waits for numba or pandas.
_HOMES = {
    "Position": "checkers.position",
    "Move": "checkers.move",
    "perft": "checkers.perft",
    "look_inside": "whymove.analysis.inside.inspection",
    "probe": "checkers.tables.probe",
    "probe_moves": "checkers.tables.probe",
    "solve": "checkers.tables.solve",
    "Decision": "search.decision",
    "Candidate": "search.decision",
    "Node": "search.plain_tree",
    "agent": "whymove.agents.registry",
    "why": "whymove.analysis.explain.questions",
    "why_not": "whymove.analysis.explain.questions",
    "what_next": "whymove.analysis.explain.questions",
    "locate": "whymove.analysis.locating",
    "Explanation": "whymove.analysis.explanation",
    "mine": "whymove.experiments.mine.run",
    "export": "whymove.report.document",
    "read_log": "mining.files.readers",
    "read_pdn": "checkers.pdn",
    "review_games": "whymove.analysis.review.run",
    "serve": "whymove.web.server",
    "open_study": "whymove.records.study",
    "run_study": "whymove.experiments.study.run",
    "RunOptions": "whymove.runs.options",
    "run_playtest": "whymove.experiments.playtest.run",
    "run_tournament": "whymove.experiments.tournament.run",
    "compare": "whymove.experiments.compare.run",
    "habits": "whymove.analysis.habits.sources",
    "diff": "whymove.analysis.habits.sources",
    "PlayerGames": "whymove.analysis.habits.games",
    "BehaviourModel": "whymove.agents.behaviour",
    "facts_of": "checkers.facts",
    "add_features": "whymove.records.movetable",
    "log_of": "whymove.records.movetable",
    "study_rules": "whymove.analysis.rules.learning",
    "study_states": "whymove.experiments.evolve.states",
    "evolve_fsm": "whymove.experiments.evolve.fsm",
    "evolve_utility": "whymove.experiments.evolve.utility",
    "known_answers": "whymove.experiments.evolve.known",
    "Rulebook": "whymove.agents.rules",
    "judge": "whymove.agents.rules",
    "fact": "whymove.games.extension",
    "event": "whymove.games.extension",
    "with_own_facts": "whymove.games.extension",
}

__all__ = list(_HOMES)


def _refuse_clash() -> None:
    """Python looks beside a script first, so a search.py there would be imported in place of our package."""
    root = Path(__file__).parents[1]
    for name in "checkers", "search", "mining":
        file = (spec := find_spec(name)) and spec.origin
        if file and Path(file) != root / name / "__init__.py":
            clash = (
                f"{file} hides whymove's own package {name!r}; rename it, or use the `whymove` command, "
                "whose agents may import it"
            )
            if hasattr(sys, "ps1"):  # a prompt or a notebook must stay open
                raise ImportError(clash)
            print(f"whymove: {clash}", file=sys.stderr)
            sys.exit(2)


_refuse_clash()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'whymove' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
