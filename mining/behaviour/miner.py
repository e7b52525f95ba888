"""Mining a player's habits and modes, or the differences between two players.

Habits are searched for in two thirds of the games and of their shared boards, and kept only if the other third
confirms them. Their weights and counts then come from all the games.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from mining.behaviour.habit import Habit, Situation, Tally, Term
from mining.behaviour.language import Language
from mining.behaviour.logit import Logit, is_surely_positive
from mining.behaviour.machines import Stage, mine_stages
from mining.behaviour.modes import Mode, mode_of, modes_of
from mining.behaviour.record import Record, Sample
from mining.behaviour.repertoire import SET_MOVE, game_groups, is_fresh, set_moves
from mining.behaviour.scoring import columns_of
from mining.behaviour.search import Search

MAX_HABITS = 20  # good play included
MAX_DIFFERENCES = 8
FEWEST_GAMES = 18  # different ones; with fewer, as between deterministic players, boards are held out instead

# The search takes a sample of the decisions: so many for each game, within these limits. The counts use them all.
_FOR_EACH_GAME, _FEWEST_SEARCHED, _MOST_SEARCHED = 10, 10_000, 15_000
_UNSHARED = 2  # games, that may meet a board by chance
_ON_BOARDS = 4.0  # in log-likelihood: 1 in 400, one-sided
_LEAST_GAIN = 5.0  # in log-likelihood, for a part of good play or a shared habit
# One-sided 5%. A mode's habits are confirmed like any other, so this only chooses between two true descriptions.
_BEATS_SIMPLER = 1.645
_NET_ROUNDS = 3
_MOST_REPLAYED = 8000  # decisions, in the search for a net
_SHARED_HABITS = 10  # of two players, which are allowed for before any difference


class Split(NamedTuple):
    """The decisions at which a player had a choice."""

    whole: Sample
    fresh: np.ndarray  # for each of those, whether it is among the first copies of its board
    learnt: Sample  # from two thirds of the games
    searched: Sample  # the fresh ones of those
    consecutive: Sample  # the first of the fresh ones, with none left out
    held_out: Sample
    by_ply: np.ndarray  # the group of each ply of the record
    player: np.ndarray  # for each ply, whether it is the second player's

    @property
    def groups(self) -> np.ndarray:
        """Of the held-out decisions."""
        return self.by_ply[self.held_out.rows]

    @property
    def lone_boards(self) -> np.ndarray:
        """For each held-out decision, whether it is the first of a group that is one board."""
        _, first, group = np.unique(self.groups, return_index=True, return_inverse=True)
        boards = self.held_out.record.boards[self.held_out.rows]
        is_lone = np.bincount(group, boards != boards[first][group]) == 0
        return np.isin(np.arange(len(boards)), first[is_lone])

    def search(self, language: Language) -> Search:
        return Search(self.searched, self.by_ply[self.searched.rows], language)

    @classmethod
    def of(cls, record: Record, chosen: np.ndarray, second: np.ndarray | None = None) -> "Split":
        """Split the plies that `chosen` marks. Games that are the same move for move stay together, as one group."""
        rows, groups = np.flatnonzero(chosen & (record.options.counts > 1)), game_groups(record)
        if len(np.unique(groups[rows])) < FEWEST_GAMES:
            groups = np.unique(record.boards, return_inverse=True)[1]
        player = np.zeros(len(record), bool) if second is None else second
        return cls._of_groups(Sample(record, rows), is_fresh(record, rows, player), groups, player)

    def by_boards(self) -> "Split":
        """Make each board that several games share a group of its own.

        Games that follow the same few lines would otherwise confirm any accident of those lines.
        """
        record, count = self.whole.record, int(self.by_ply.max()) + 1
        boards = np.unique(record.boards, return_inverse=True)[1]
        games = np.bincount(np.unique(boards * count + self.by_ply) // count)
        groups = np.where(games[boards] > _UNSHARED, count + boards, self.by_ply)
        split = self._of_groups(self.whole, self.fresh, groups, self.player)
        tested = split.held_out.rows
        return split._replace(held_out=Sample(record, tested[is_fresh(record, tested, self.player)]))

    @classmethod
    def _of_groups(cls, whole: Sample, fresh: np.ndarray, groups: np.ndarray, player: np.ndarray) -> "Split":
        record, rows = whole.record, whole.rows
        most = min(max(_FOR_EACH_GAME * int(record.first.sum()), _FEWEST_SEARCHED), _MOST_SEARCHED)

        def at_most(rows: np.ndarray, times: int = 1) -> Sample:
            return Sample(record, np.sort(np.random.default_rng(0).permutation(rows)[: times * most]))

        learnt, tested = rows[groups[rows] % 3 < 2], rows[groups[rows] % 3 == 2]
        searched = learnt[is_fresh(record, learnt, player)]
        consecutive = Sample(record, searched[:_MOST_REPLAYED])
        return cls(
            whole, fresh, at_most(learnt, 2), at_most(searched), consecutive, at_most(tested), groups, player
        )


def mine_habits(split: Split, language: Language) -> list[Habit]:
    """A player's good play and then its habits, the strongest first. `modes.net_of` makes the model of them.

    Parameters
    ----------
    split : Split
        The player's decisions.
    language : Language
        What habits may speak of.

    Returns
    -------
    list of Habit
        With their weights and tallies. Empty for a player that cannot be told from a random one.
    """
    by_games, split = split, split.by_boards()
    if not len(split.searched) or not len(split.held_out):
        return []
    search = split.search(language)
    good_play, base = _good_play(search, language)
    room = MAX_HABITS - len(good_play) - 1  # one is kept for the set moves
    habits = _best_net(split, search, language.events, base, room)
    good_play, base = _good_play(search, replace(language, good_play=good_play), habits)
    good_play, habits = _as_lapses(search, language, good_play, _ranked(search, base, habits))
    habits = _ranked(search, _fitted(split.searched, good_play), habits)[: MAX_HABITS - len(good_play) - 1]
    habits = [replace(habit, good_play=not habit.when and _is_sound(habit, language)) for habit in habits]
    del search, base  # their tables are large, and so are the counts that follow
    split.searched.memo.clear()
    habits = [*good_play, *_confirmed(split, good_play, habits)]
    chances = _fitted(by_games.learnt, habits).chances
    if len(by_games.held_out) and (usual := set_moves(by_games.learnt, chances, chances * (1 - chances))):
        habits += _confirmed(by_games, habits, [usual])
    return _tallied(split, habits)


def _best_net(split: Split, search: Search, events: Sequence[Term], base: Logit, room: int) -> list[Habit]:
    """The habits of one place, of simple modes, or of a larger net: whichever the held-out games bear out."""
    best = last = search.run(base, room)
    if any(map(mode_of, best)):
        search.scorer.use(None)
        plain = [habit for habit in best if not mode_of(habit)]
        plain = search.run(base, min(room, len(best) + 1), plain, polish=False)
        if not _beats(split, search.scorer.good_play, best, plain):
            best = search.run(base, len(plain), plain)
    # The habits tell which net to look for, and the net which habits.
    for _ in range(_NET_ROUNDS if events else 0):
        if not (stages := _stages(split, search, events, last)):
            break
        search.scorer.use(stages)
        last = search.run(base, room)
        if not _beats(split, search.scorer.good_play, last, best):
            break
        best = last
    return best


def _stages(split: Split, search: Search, events: Sequence[Term], habits: Sequence[Habit]) -> list[Stage]:
    """The places of a net in which these habits differ, or the kinds of move that come in runs."""
    modes = modes_of(habits)
    # A simple mode may be part of a net. Otherwise only runs that the habits leave unexplained hint at one.
    is_timed = len(modes) == 1 and isinstance(modes[0], Mode) and modes[0].moves
    if (is_timed or not modes) and not search.scanner.persistent(
        _fitted(search.sample, [*search.scorer.good_play, *habits])
    ):
        return []
    # Whatever else depends on the game so far would stand in for the modes, and so hide them.
    known = dict.fromkeys(
        Habit(habit.move, tuple(filter(_is_at_hand, habit.when)))
        for habit in (*search.scorer.good_play, *habits)
        if not any(map(search.scanner.recalls, habit.move))
    )
    kinds = [*dict.fromkeys([*search.scanner.persistent(_fitted(search.sample, [*known])), *known])]
    return mine_stages(_fitted(split.consecutive, kinds), events, modes) if kinds else []


def _is_at_hand(situation: Situation) -> bool:
    """Whether a player can tell a situation from the board and the enemy's last move."""
    if not isinstance(situation, Term):
        return False
    return (
        not situation.fact.startswith(("ply", "turn%"))
        if situation.of == "position"
        else (situation.of, situation.back) == ("enemy", 1)
    )


def _beats(split: Split, base: Sequence[Habit], habits: Sequence[Habit], simpler: Sequence[Habit]) -> bool:
    """Whether habits with more modes surely predict better, or do as well in fewer terms."""
    lead = _held_out_scores(split, [*base, *habits]) - _held_out_scores(split, [*base, *simpler])
    terms, simpler_terms = (sum(len(one.move) + len(one.when) for one in some) for some in (habits, simpler))
    if terms < simpler_terms:
        return bool(lead.sum() > -_LEAST_GAIN)
    return is_surely_positive(lead, split.groups, z=_BEATS_SIMPLER)


def _fitted(sample: Sample, habits: Sequence[Habit]) -> Logit:
    return Logit.fit(sample, [habit.values(sample) for habit in habits], [habit.weight for habit in habits])


def _good_play(search: Search, language: Language, habits: Sequence[Habit] = ()) -> tuple[list[Habit], Logit]:
    """The parts of good play that add to these habits. One that the player does the opposite of is left out."""
    kept, fit = list[Habit](), _fitted(search.sample, habits)
    for habit in language.good_play:
        wider = fit.plus(search.scorer.columns(habit))
        if wider.likelihood - fit.likelihood > _LEAST_GAIN and wider.weights[-1] * habit.weight > 0:
            kept, fit = [*kept, replace(habit, weight=float(wider.weights[-1]), good_play=True)], wider
    search.scorer.good_play = kept
    return kept, _fitted(search.sample, kept) if habits else fit


def _as_lapses(
    search: Search, language: Language, good_play: list[Habit], habits: Sequence[Habit]
) -> tuple[list[Habit], list[Habit]]:
    """Restate good play that holds most of the time as good play, and a lapse from it in the rest."""
    restated = []
    for habit in habits:
        if (
            len(habit.when) == 1
            and _is_sound(habit, language)
            and habit.when[0].holds(search.sample).mean() > 0.5
        ):
            if all(good.move != habit.move for good in good_play):
                good_play = [*good_play, replace(habit, when=(), good_play=True)]
            habit = replace(habit, when=(~habit.when[0],), weight=-habit.weight)
        restated.append(habit)
    return good_play, restated


def _is_sound(habit: Habit, language: Language) -> bool:
    """Whether a habit asks for what good play does, perhaps at another threshold."""
    term, *others = habit.move
    wanted = {good.move[0].fact: _direction(good) for good in language.good_play}
    return not others and wanted.get(term.fact) == _direction(habit)


def _direction(habit: Habit) -> bool:
    """Whether a habit of one term favours high values of its fact."""
    term = habit.move[0]
    return (habit.weight > 0) ^ (term.test in ("<=", "lowest", "least")) ^ term.negated


def _held_out_scores(split: Split, habits: Sequence[Habit]) -> np.ndarray:
    weights = _fitted(split.searched, habits).weights
    return Logit.at(split.held_out, [habit.values(split.held_out) for habit in habits], weights).scores


def _ranked(search: Search, fit: Logit, habits: Sequence[Habit]) -> list[Habit]:
    """First the habit that adds most to `fit`, then the one that adds most to that, each with its weight there."""
    waiting, ranked = list(habits), list[Habit]()
    while waiting:
        gains = [search.scorer.gain(fit, habit) for habit in waiting]
        best = max(range(len(waiting)), key=lambda place: gains[place][0])
        habit = waiting.pop(best)
        fit = fit.plus(search.scorer.columns(habit), gains[best][1])
        ranked.append(replace(habit, weight=float(fit.weights[-1])))
    return ranked


def _confirmed(
    split: Split,
    base: Sequence[Habit],
    habits: Sequence[Habit],
    second: np.ndarray | None = None,
    known: Sequence[Habit] = (),
) -> list[Habit]:
    """The habits that add to `base`, to the `known` differences and to those before them, in the held-out games too."""
    sample, kept = split.held_out, list[Habit]()
    lone = sample.spread(split.lone_boards)

    def columns(habit: Habit) -> list[np.ndarray]:
        return columns_of(habit.values(sample), sample, None if second is None else second[sample.rows])

    fit = _fitted(sample, base)
    if known:
        fit = fit.plus([column for habit in known for column in columns(habit)])
    for habit in habits:
        *shared, tested = columns(habit)
        allowed = fit.plus(shared) if shared else fit
        # A dozen boards are too few for the t-test, but they are independent, so their likelihood can speak.
        gain, weight = (0, 0) if shared else allowed.gain(tested * lone)
        is_clear = gain > _ON_BOARDS and weight * habit.weight > 0
        if is_clear or allowed.confirms(tested, np.sign(habit.weight), split.groups):
            kept, fit = [*kept, habit], allowed.plus([tested], [habit.weight])
    return kept


def _tallied(split: Split, habits: Sequence[Habit]) -> list[Habit]:
    sample = split.whole
    fit, tallied = Logit.fit(sample), list[Habit]()
    for habit in sorted(habits, key=lambda habit: not habit.good_play):
        habit = _facing(habit, sample)
        wider = fit.plus([habit.values(sample)], [habit.weight])
        tallied.append(replace(habit, tally=_tally(habit, fit, _share(split, fit, wider))))
        fit = wider
    weights = fit.weights.round(4).tolist()
    weighed = [replace(habit, weight=weight) for habit, weight in zip(tallied, weights, strict=True)]
    return sorted(weighed, key=_rank)


def _rank(habit: Habit) -> tuple[bool, bool, float]:
    """The usual moves come last: a table of boards explains much of any deterministic player, and tells little."""
    return not habit.good_play, habit.move[0].fact == SET_MOVE, -cast(Tally, habit.tally).explains


def _share(split: Split, before: Logit, after: Logit) -> float:
    """The log-likelihood that a habit adds, as a share of what a uniform choice leaves open."""
    gain = (after.scores - before.scores)[split.fresh].sum()
    return round(max(float(gain / np.log(split.whole.decisions.counts[split.fresh]).sum()), 0), 5)


def _facing(habit: Habit, sample: Sample) -> Habit:
    """Restate a dislike as a liking for the opposite, where that has words of its own and is not most moves."""
    term, *others = habit.move
    if others or habit.weight > 0 or not term.opposite:
        return habit
    if not term.graded and term.values(sample).mean() < 0.4:
        return habit
    turned = replace(term, test="least", words=term.opposite, opposite=term.words) if term.graded else ~term
    return replace(habit, move=(turned,), weight=-habit.weight)


def _tally(habit: Habit, fit: Logit, share: float, among: np.ndarray | bool = True) -> Tally:
    sample, counts = fit.sample, fit.sample.decisions.counts
    matches = habit.matches(sample) & sample.spread(np.broadcast_to(among, len(sample)))
    offered = sample.decisions.total(matches)
    return Tally(
        int(np.count_nonzero(offered)),
        int(matches[sample.played].sum()),
        round(float(fit.chances @ matches), 1),
        round(float((offered / counts).sum()), 1),
        share,
    )


class Difference(NamedTuple):
    """A kind of move that one of two players makes more often. Each tally expects what the other would do there."""

    habit: Habit  # its weight is what the second player adds
    tallies: tuple[Tally, Tally]


def mine_differences(split: Split, language: Language, second: np.ndarray) -> list[Difference]:
    """What two players would do differently in the same positions, the largest difference first.

    Parameters
    ----------
    split : Split
        The decisions of both.
    language : Language
        What differences may speak of.
    second : array of bool
        For each ply of the record, whether it is the second player's. All of those follow all of the first's.

    Returns
    -------
    list of Difference
    """
    by_games, split = split, split.by_boards()
    samples = split.searched, split.held_out, by_games.held_out
    if any(len(np.unique(second[sample.rows])) < 2 for sample in samples):
        return []
    sound = [habit.move[0] for habit in language.good_play if not habit.move[0].graded]
    search = split.search(replace(language, moves=[*language.moves, *sound]))
    good_play, base = _good_play(search, language)
    shared, is_second = list[Habit](), split.searched.spread(second[split.searched.rows])
    for habit in search.run(base, _SHARED_HABITS, polish=False):
        # What only one player shows must be left for the differences to explain.
        values = search.scorer.values(habit.move, habit.when)
        (gain, weight), (other_gain, other_weight) = (
            base.gain(values * own) for own in (is_second, ~is_second)
        )
        if min(gain, other_gain) > _LEAST_GAIN and 0.5 < weight / other_weight < 2:
            shared.append(habit)
            base = base.plus([values], [weight])
    search.scorer.between(second[split.searched.rows])
    found = _ranked(search, base, search.run(base, MAX_DIFFERENCES))
    found = _confirmed(split, [*good_play, *shared], found, second)
    usual = list(_repertoires(by_games.learnt, second[by_games.learnt.rows]))
    found += _confirmed(by_games, [*good_play, *shared], usual, second, found)

    sample, is_second = split.whole, second[split.whole.rows]
    fit, differences = Logit.fit(sample, [habit.values(sample) for habit in (*good_play, *shared)]), []
    for habit in found:
        both, added = columns_of(habit.values(sample), sample, is_second)
        alike = fit.plus([both])
        fit = alike.plus([added], [habit.weight])
        # Each player with the other's weight for this one habit.
        swapped = Logit.at(sample, [*alike.columns, both * sample.spread(~is_second)], fit.weights)
        gain = _share(split, alike, fit)
        tallies = _tally(habit, swapped, gain, ~is_second), _tally(habit, swapped, gain, is_second)
        differences.append(Difference(replace(habit, weight=round(float(fit.weights[-1]), 4)), tallies))
    return sorted(differences, key=lambda difference: -difference.tallies[0].explains)


def _repertoires(sample: Sample, second: np.ndarray) -> Iterator[Habit]:
    """For each player, the set moves that it plays far more often than the two do together."""
    which = np.unique(sample.of_moves(SET_MOVE), return_inverse=True)[1]
    offered = np.bincount(which)
    pooled = (np.bincount(which[sample.played], minlength=len(offered)) / offered)[which]
    for sign, own in (-1, ~second), (1, second):
        options = sample.spread(own)
        others = (np.bincount(which, ~options) / offered)[which]
        variances = pooled * (1 - pooled) * others
        if habit := set_moves(Sample(sample.record, sample.rows[own]), pooled[options], variances[options]):
            yield replace(habit, weight=sign)
