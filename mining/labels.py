"""The activity of a single move, in the views that need nothing else. Importing this needs no library.

Parameters are named after the columns of the move table.
"""


def direction_label(piece: int, direction: str) -> str:
    return f"{piece} {direction}"


def paper_label(enemy_piece: int, enemy_direction: str, piece: int, direction: str, reward: int) -> str:
    before = direction_label(enemy_piece, enemy_direction) if enemy_piece else "start"
    return f"{before} > {direction_label(piece, direction)} +{reward}"


def distance_label(distance: int, distance_change: int) -> str:
    if distance == 0:
        return "last piece taken"
    if distance_change == 0:
        return "same distance"
    return f"{'closer' if distance_change < 0 else 'farther'} by {abs(distance_change)}"


def material_intent_label(lead: int, intent: str) -> str:
    return f"{'ahead' if lead > 0 else 'behind' if lead < 0 else 'level'}: {intent}"
