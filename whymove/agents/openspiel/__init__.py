"""The built-in agents of every game but checkers. OpenSpiel does their tree searches."""

AGENTS = {
    "hybrid": "whymove.agents.openspiel.montecarlo:HybridAgent",
    "uct": "whymove.agents.openspiel.montecarlo:UctAgent",
    "flat": "whymove.agents.openspiel.simple:FlatAgent",
    "alphabeta": "whymove.agents.openspiel.alphabeta:AlphaBetaAgent",
    "greedy": "whymove.agents.openspiel.simple:GreedyAgent",
    "random": "search.simple:RandomAgent",
}
