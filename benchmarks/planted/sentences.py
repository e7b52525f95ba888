"""Patterns for the sentences that state a planted habit."""

PREFERS, AVOIDS = "(always|prefers|willing)", "(never|avoid)"
FOR = "(nearly )?always plays|prefers|is unusually willing to play"
AGAINST = "(almost )?never plays|avoids|is unusually slow to play"
ONLY = "plays|is more willing than otherwise to play"
NOTHING = "(?!)"
EARLY, LATE = "in the first (9|1[0-6]) plies", "from ply 1[0-7] on"
INWARD, OUTWARD = (f"(heads for|ends nearest) the {place}" for place in ("centre", "edge"))
AT_HOME = "ends in its own half|ends within 4 rows of home"
ABROAD = "ends in the enemy's half|ends on row 5 from home or beyond"
ONCE = "(?! twice| three)"
LEFTMOST, RIGHTMOST = (f"(drops furthest|is farthest) {way}" for way in ("left", "right"))


def says(likes=NOTHING, dislikes=NOTHING, when="", otherwise=NOTHING):
    """The pattern for a liking or the opposite dislike, in a situation whose complement is `otherwise`."""
    end = r"(?![\w']| but | by | or further| or beyond)"
    liked, disliked = (rf"a move that ([^,]* and )?({kind}){end}" for kind in (likes, dislikes))
    stated = (
        rf"it ({FOR}) ({liked}|any move, unless it ({dislikes}){end})|it ({AGAINST}) {disliked}"
        rf"|it ({ONLY}) (a move that is legal (almost )?(only )?if that move ({likes}){end})"
    )
    if not when:
        return stated
    return (
        rf"^(?=.*((?<!except )({when})|except ({otherwise})){end}).*({stated})"
        rf"|it ({ONLY}) ({liked} (almost )?(only )?({when})|{disliked} (almost )?(only )?({otherwise})){end}"
    )


def king_that(kind):
    king = "(moves a king|goes backward)"
    return f"{king} and ({kind})|({kind}) and {king}"


def both(one, other):
    return f"({one}) and ({other})|({other}) and ({one})"
