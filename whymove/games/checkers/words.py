"""The facts in players' words. Habits are put together from these phrases."""

from whymove.games.facts import Measure, Phrase

# "A move that ..."
OF_MOVES = (
    Phrase("wins", ">=", 1, "wins by force", "does not force a win"),
    Phrase("loses", ">=", 1, "loses by force", "does not lose by force"),
    Phrase("gain", ">=", 1, "wins a piece", "wins no piece"),
    Phrase("gain", "<=", -1, "loses a piece", "loses no piece"),
    Phrase("king_gain", ">=", 1, "gains on the enemy in kings", "gains nothing in kings"),
    Phrase("king_gain", "<=", -1, "lets the enemy gain in kings", "gives up nothing in kings"),
    Phrase("captures", ">=", 1, "captures", "takes nothing"),
    Phrase("crowns", ">=", 1, "crowns", "does not crown"),
    Phrase("king_move", ">=", 1, "moves a king", "moves a man"),
    Phrase("offers", ">=", 1, "offers a piece", "offers no piece"),
    Phrase("threatens", ">=", 1, "threatens a capture", "threatens nothing"),
    Phrase("escapes", ">=", 1, "escapes a threat", "escapes no threat"),
    Phrase("trades", ">=", 1, "offers an even trade", "offers no trade"),
    Phrase("sound_replies", "<=", 0, "leaves no sound reply", "leaves a sound reply"),
    Phrase("sound_replies", "<=", 1, "leaves at most one sound reply", "leaves a choice of sound replies"),
    Phrase("traps", ">=", 1, "sets a trap", "sets no trap"),
    Phrase("allows_crown", ">=", 1, "lets the enemy crown", "keeps the enemy from crowning"),
    Phrase("allows_threat", ">=", 1, "invites an attack", "invites no attack"),
    Phrase("repeats", ">=", 1, "repeats a position", "reaches a new position"),
    Phrase("repeats", ">=", 2, "draws by repetition", "does not draw by repetition"),
    Phrase("row", ">=", 5, "ends in the enemy's half", "ends in its own half"),
    Phrase("centre", "<=", 0, "ends on the edge", "keeps off the edge"),
    Phrase("centre", ">=", 2, "ends in the centre", "ends outside the centre"),
    Phrase("centring", ">=", 1, "heads for the centre", "does not head for the centre"),
    Phrase("centring", "<=", -1, "heads for the edge", "does not head for the edge"),
    Phrase("approach", ">=", 1, "approaches the enemy", "does not approach"),
    Phrase("approach", "<=", -1, "backs away", "does not back away"),
    Phrase("chase", ">=", 1, "closes on an enemy man", "closes on no enemy man"),
    Phrase("support", ">=", 3, "isolates the piece", "does not isolate the piece"),
    Phrase("gathering", ">=", 1, "moves towards a friend", "does not move towards a friend"),
    Phrase("gathering", "<=", -1, "moves away from its friends", "does not leave its friends"),
    Phrase("cornering", ">=", 1, "heads for a double corner", "does not head for a double corner"),
    Phrase("leaves_back_row", ">=", 1, "gives up a back-row square", "keeps the back row"),
    Phrase("distance", "<=", 2, "leaves the sides in close contact", "leaves the sides apart"),
    Phrase("distance_change", "<=", -1, "narrows the gap", "does not narrow the gap"),
    Phrase("distance_change", ">=", 1, "widens the gap", "does not widen the gap"),
    Phrase("safe_moves", "<=", 1, "keeps at most one safe step", "keeps a choice of safe steps"),
    Phrase("trapped", ">=", 1, "leaves a piece with no safe step", "keeps every piece free"),
    Phrase("enemy_trapped", ">=", 1, "holds an enemy piece", "holds no enemy piece"),
    Phrase("runaways", ">=", 1, "has a man running free", "has no man running free"),
    Phrase("enemy_runaways", ">=", 1, "lets an enemy man run free", "lets no enemy man run free"),
    Phrase(
        "space",
        ">=",
        1,
        "holds more of the board than the enemy",
        "holds no more of the board than the enemy",
    ),
    Phrase("opposition", ">=", 1, "has the opposition", "lacks the opposition"),
)

# "The move that ..."
MEASURES = (
    Measure("gain", "comes out best in pieces", "comes out worst in pieces"),
    Measure("king_gain", "comes out best in kings", "comes out worst in kings"),
    Measure("captures", "takes the most pieces", "takes the fewest pieces"),
    Measure("sound_replies", "leaves the most sound replies", "leaves the fewest sound replies"),
    Measure("traps", "sets the most traps", "sets the fewest traps"),
    Measure("row", "ends furthest up the board", "ends nearest home"),
    Measure("centre", "ends nearest the centre", "ends nearest the edge"),
    Measure("support", "ends furthest from a friend", "ends nearest a friend"),
    Measure("distance", "keeps the sides furthest apart", "brings the sides closest"),
    Measure("safe_moves", "keeps the most safe steps", "keeps the fewest safe steps"),
    Measure(
        "enemy_safe_moves", "leaves the enemy the most safe steps", "leaves the enemy the fewest safe steps"
    ),
    Measure("trapped", "leaves the most pieces stuck", "keeps the most pieces free"),
    Measure("enemy_trapped", "holds the most enemy pieces", "holds the fewest enemy pieces"),
    Measure("runaways", "has the most men running free", "has the fewest men running free"),
    Measure("enemy_runaways", "lets the most enemy men run free", "lets the fewest enemy men run free"),
    Measure("space", "holds the most of the board", "holds the least of the board"),
)

# "When ..."
OF_POSITIONS = (
    Phrase("lead", ">=", 1, "ahead", "level or behind"),
    Phrase("lead", "<=", -1, "behind", "level or ahead"),
    Phrase("in_danger", ">=", 1, "under attack", "all your pieces are safe"),
    Phrase("pieces", "<=", 1, "down to one piece", "you have two pieces or more"),
    Phrase("pieces", "<=", 2, "down to two pieces or one", "you have three pieces or more"),
    Phrase("pieces", "<=", 6, "down to six pieces or fewer", "you have seven pieces or more"),
    Phrase("men", "<=", 0, "all your pieces are kings", "you still have a man"),
    Phrase("kings", ">=", 1, "you have a king", "you have only men"),
    Phrase("kings", ">=", 2, "you have two kings or more", "you have at most one king"),
    Phrase("enemy_kings", ">=", 1, "the enemy has a king", "the enemy has only men"),
    Phrase("enemy_kings", ">=", 2, "the enemy has two kings or more", "the enemy has at most one king"),
)
