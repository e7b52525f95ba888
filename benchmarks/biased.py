"""Whether `why` names a bias that is hidden in a searching agent: `python -m benchmarks.biased [seen|fresh]`.

A reason names a bias if its text matches the agent's `named_by`. Those patterns were fixed before any answer was seen.
Each agent's unbiased twin is asked in the same positions.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

import whymove
from benchmarks import biases
from whymove import Decision

SECONDS = 600  # for each question, so that the counts of calls set the limit, and not the machine's load
AGENTS = {"fresh": biases.FRESH, "seen": biases.SEEN}


def move_of(agent, position, seed):
    decided = agent.decide(position, seed)
    return (
        decided.move
        if isinstance(decided, Decision)
        else decided[0]
        if isinstance(decided, tuple)
        else decided
    )


def turned_positions(kind: type, seed: int) -> Iterator:
    """Positions where the agent plays one move under three seeds, and its twin never does. A game gives two at most."""
    biased, twin, random = kind(), kind(strength=0), Random(f"{kind.__name__} {seed}")
    while True:
        position, found = whymove.locate(kind.start, rules=kind.rules, study=None).position, 0
        for ply in range(40):
            if position.outcome() or found == 2:
                break
            if ply > 3 and random.random() < 0.3:
                move = move_of(biased, position, 0)
                if all(move_of(twin, position, n) != move == move_of(biased, position, n) for n in range(3)):
                    found += 1
                    yield position
            strays = random.random() < 0.2
            position = position.play(
                random.choice(position.legal_moves()) if strays else move_of(twin, position, ply)
            )


def truth_for_twin(motive: dict) -> str:
    """What a motive names, set against all that a twin heeds: material, and its table of squares."""
    feature = motive["feature"]
    name, *numbers = feature.get("trait", feature.get("fact")).split("_")
    if name in ("pieces", "kings", "king", "crowns") and numbers in ([], ["gain"]):
        return "material"
    if name in ("to", "from") and feature["test"] == "==":
        place, liked = feature["value"], motive["wanted"] == (name == "to")
    elif name in ("square", "cell"):
        place = int(numbers[0]) if name == "square" else tuple(int(one) - 1 for one in numbers)
        liked = motive["wanted"]
    else:
        return "a wider taste"
    return "a square, rightly" if (biases.taste(place) > 0) == liked else "a square, wrongly"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="?", choices=AGENTS, default="fresh")
    parser.add_argument("--sample", type=int, default=12, help="positions for each agent")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print every reason")
    arguments = parser.parse_args()
    totals, of_twins = Counter[int](), Counter[str]()
    for kind in AGENTS[arguments.agents]:
        positions, cells = list(islice(turned_positions(kind, arguments.seed), arguments.sample)), []
        for strength in 1, 0:
            agent = whymove.agent(f"{biases.__file__}:{kind.__name__}:strength={strength}")
            answers = [whymove.why(at, agent=agent, study=None, budget=SECONDS).to_dict() for at in positions]
            reasons = [answer["reason"] for answer in answers]
            named = [bool(re.search(kind.named_by, reason["text"], re.IGNORECASE)) for reason in reasons]
            totals[strength] += sum(named)
            claims = (claim for answer in answers for claim in answer["claims"] if not strength)
            of_twins.update(truth_for_twin(claim) for claim in claims if claim["kind"] == "motive")
            kinds = Counter(reason["kind"] for reason in reasons).most_common()
            cells.append(f"{sum(named):3} named ({', '.join(f'{count} {name}' for name, count in kinds)})")
            for reason, is_named in zip(reasons, named, strict=True) if arguments.show else ():
                print(f"    {strength} {'+' if is_named else '-'} {reason['kind']}: {reason['text']}")
        print(f"{kind.__name__:18}{cells[0]:60} twin:{cells[1]}", flush=True)
    asked = len(AGENTS[arguments.agents]) * arguments.sample
    print(
        f"Named in {totals[1]} of {asked} (target 80%), and for the twins in {totals[0]} (target under 10%)"
    )
    print(f"The twins' motives name: {dict(of_twins.most_common())}")


if __name__ == "__main__":
    main()
