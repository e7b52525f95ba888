"""How a move stands to each side's last one, as facts that a reason may name."""

from collections.abc import Iterator, Mapping

import numpy as np

from mining.behaviour import Term
from whymove.games.observer import Observer, Relation

LAST_MOVES = {"own": "its last move", "enemy": "the enemy's last move"}


def relations_of(observer: Observer) -> list[Relation]:
    same = (
        Relation("same", one.name, one.name, np.equal, one.same) for one in observer.attributes if one.same
    )
    return [*same, *observer.relations]


def kinds(observer: Observer) -> Iterator[Term]:
    for whose, words in LAST_MOVES.items():
        for relation in relations_of(observer):
            if relation.furthest:
                yield Term(relation.words.format(words), _fact(relation, whose), "lowest")
                yield Term(relation.furthest.format(words), _fact(relation, whose), "highest")
            else:
                yield Term(relation.words.format(words), _fact(relation, whose))


def facts(
    observer: Observer,
    whose: str,
    now: Mapping[str, np.ndarray],
    then: Mapping[str, np.ndarray],
    known: np.ndarray,
) -> dict[str, np.ndarray]:
    """Each array has a row for each move. `then` has the facts of the last move before it, where that is `known`."""
    return {
        _fact(one, whose): one.measure(now[one.attribute].astype(int), then[one.earlier].astype(int)) * known
        for one in relations_of(observer)
        if one.attribute in now and one.earlier in then
    }


def _fact(relation: Relation, whose: str) -> str:
    return f"{relation.attribute}:{relation.name}:{whose}"
