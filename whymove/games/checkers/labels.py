"""The words of single activities. Importing this needs no library.

Parameters are named after the columns that a view takes them from.
"""


def direction_label(piece: int, direction: str) -> str:
    return f"{piece} {direction}"


def paper_label(enemy_piece: int, enemy_direction: str, piece: int, direction: str, reward: int) -> str:
    before = direction_label(enemy_piece, enemy_direction) if enemy_piece else "start"
    return f"{before} / {direction_label(piece, direction)} +{reward}"


def distance_label(distance: int, distance_change: int) -> str:
    if distance == 0:
        return "last piece taken"
    if distance_change == 0:
        return "same distance"
    return f"{'closer' if distance_change < 0 else 'farther'} by {abs(distance_change)}"


def _standing(lead: int) -> str:
    return "ahead" if lead > 0 else "behind" if lead < 0 else "level"


def material_intent_label(lead: int, intent: str) -> str:
    return f"{_standing(lead)}: {intent}"


def capture_label(lead: int, gain: int) -> str:
    return f"capture: {_standing(lead + gain)}"


def opening_label(ply: int, intent: str, centring: int) -> str:
    """Nearly every early move approaches, so quiet moves are told apart by where they head."""
    heading = "towards the centre" if centring > 0 else "towards the edge" if centring < 0 else "straight on"
    return f"{ply}. {heading if intent in ('approach', 'wait') else intent}"


def exchange_label(swing: int, own: int, enemy: int) -> str:
    return f"{'gain' if swing > 0 else 'fall' if swing < 0 else 'trade'} to {own} v {enemy}"


def phase_label(pieces: int, lead: int, kings: int, enemy_kings: int) -> str:
    if lead:
        return _standing(lead)
    if kings and enemy_kings:
        stage = "kings only" if kings + enemy_kings == 2 * pieces else "both have kings"
    else:
        stage = "one side has kings" if kings or enemy_kings else "men only"
    return f"{pieces} v {pieces}: {stage}"
