"""Cutting PDN text into games, without looking at a board."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from checkers.move import DASHES, INVISIBLE, as_typed
from checkers.pdn.game import DERIVED_TAGS

MAX_PLIES = 5_000
RESULT_SPELLINGS = {
    **dict.fromkeys(["1-0", "2-0"], "1-0"),
    **dict.fromkeys(["0-1", "0-2"], "0-1"),
    **dict.fromkeys(["1/2-1/2", "\N{VULGAR FRACTION ONE HALF}-\N{VULGAR FRACTION ONE HALF}"], "1/2-1/2"),
    **dict.fromkeys(["1-1", "0.5-0.5", "1/2"], "1/2-1/2"),
    **dict.fromkeys(["*", "0-0"], "*"),
}

_RESULT_WORDS = {
    "1-0": "(red|black|r|b)(wins?|won|w)?",
    "0-1": "(white|w)(wins?|won|w)?",
    "1/2-1/2": "(agreed)?drawn?|d|tied?|=|\N{VULGAR FRACTION ONE HALF}|0?[.,]5(-0?[.,]5)?",
    "*": "[-?]*|unknown|unfinished|none|n/a|ongoing|inprogress",
}
_GLYPHS = {"$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!"}
_RESULT = "|".join(re.escape(spelling).replace(r"\-", "[ ]?[-DASHES][ ]?") for spelling in RESULT_SPELLINGS)
_TOKEN = re.compile(
    r"""(?: (?<= [0-9!?] ) ; (?= [ \t]*+ [0-9] [-0-9xX./!? \t]*+ (?! \w ) ) )?  # between moves, not a remark
    [\s,]*+ (?:
        (?P<result> (?: RESULT ) (?![0-9]) )
      | (?P<number> (?: [0-9]++ [ ]? )? [.\u2026]++ )
      | (?P<move> (?P<squares> [0-9]{1,2} (?: [ ]{0,2} [-xX:\xd7DASHES] \s{0,2} [0-9]{1,2} (?![0-9]) )++ )
                  (?P<mark> [!?*]*+ ) )
      | (?P<tag> \[ [ \t]* (?P<name> \w++ ) \s* ["\u201c]
                 (?P<value> (?: \\. | [^\\\n] ){0,9999}? ) ["\u201d] [ \t]* \] )
      | (?P<comment> \{ (?P<text> (?: [^}\n]++ | \n (?! \[ \w++ [ ] " ) )*+ ) (?P<closed> \} )? )
      | (?P<remark> [%;] .* )
      | (?P<glyph> \$[0-9]++ | [!?]++ | \( [!?]{1,2} \) )
      | (?P<open> \( )
      | (?P<close> \) )
      | (?P<algebraic> [a-h][1-8] (?: [-x:] [a-h][1-8] )++ )
      | (?P<prose> [^\s0-9{}()\[\]]++ )
      | (?P<broken_tag> \[ .* )
      | (?P<junk> [^\s{()]++ )
      | \Z
    )""".replace("RESULT", _RESULT).replace("DASHES", DASHES),
    re.VERBOSE,
)


def result_of(written: str) -> str | None:
    """The result in its standard spelling, or None if the text is not one."""
    text = "".join(as_typed(written).lower().split()).replace(":", "-").rstrip(".!")
    in_words = (result for result, words in _RESULT_WORDS.items() if re.fullmatch(words, text))
    return RESULT_SPELLINGS.get(text) or next(in_words, None)


@dataclass
class Record:
    """A game as it is written."""

    tags: dict[str, str] = field(default_factory=dict)
    derived: dict[str, str] = field(default_factory=dict)  # those of DERIVED_TAGS, by their lower-case names
    moves: list[str] = field(default_factory=list)
    comments: dict[int, list[str]] = field(default_factory=dict)
    marks: dict[int, str] = field(default_factory=dict)
    ending: str | None = None  # the result that closes the moves
    fault: str | None = None  # the first thing that makes no sense

    @property
    def is_open(self) -> bool:
        """Whether the game has begun and not ended. What stands between games need not make sense."""
        return bool(self.tags or self.moves) and not self.ending

    def tag(self, name: str) -> str:
        """The tag's value, whatever the letter case of its name, or ""."""
        return next((value.strip() for key, value in self.tags.items() if key.lower() == name), "")

    def add_tag(self, name: str, value: str) -> None:
        """Of a repeated tag the first counts, unless the game depends on which is right."""
        if name.lower() in DERIVED_TAGS and self.derived.setdefault(name.lower(), value) != value:
            self.fail(f"it has two different {name} tags")
        self.tags.setdefault(name, value)

    def remark(self, text: str) -> None:
        self.comments.setdefault(len(self.moves), []).extend(text.split())

    def fail(self, cause: str) -> None:
        self.fault = self.fault or (f"after {self.moves[-1][:40]}, {cause}" if self.moves else cause)


def records(text: str) -> Iterator[Record]:
    """Each game in the text. Titles and other prose between games are passed over."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for idle in "\x1a" + INVISIBLE:  # also the byte-order marks of files that were joined
        text = text.replace(idle, "")
    return (record for record in _records(text) if record.tags or record.moves)


def _records(text: str) -> Iterator[Record]:
    record, depth, variation_start = Record(), 0, 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if depth:
            if kind not in ("tag", None):
                depth += (kind == "open") - (kind == "close")
                if not depth:
                    record.remark(text[variation_start : token.end()])
                continue
            depth = 0
            if record.is_open:
                record.fail("a variation is never closed")
        if _starts_another_game(record, token):
            yield record
            record = Record()
        if kind == "move" or kind == "algebraic":
            if len(record.moves) == MAX_PLIES:
                record.fault = record.fault or f"it is longer than {MAX_PLIES:,} plies"
                continue
            record.moves.append(token["squares"] or token["algebraic"])
            if token["mark"]:
                record.marks[len(record.moves)] = token["mark"]
        elif kind == "open":
            depth, variation_start = 1, token.start()
        elif kind != "number":
            _note(record, token)
    yield record


def _starts_another_game(record: Record, token: re.Match[str]) -> bool:
    if token.lastgroup in ("move", "algebraic", "broken_tag"):
        return record.ending is not None
    if token.lastgroup != "tag":
        return False
    # Problems have tags alone, and some files leave out their closing result.
    repeats_after_gap = token["name"] in record.tags and token[0].count("\n") > 1
    return bool(record.moves or record.ending or repeats_after_gap)


def _note(record: Record, token: re.Match[str]) -> None:
    """Take in anything but a move or a variation."""
    written = token[0].strip(", \t\n")
    match token.lastgroup:
        case "tag":
            record.add_tag(token["name"], re.sub(r'\\(["\\])', r"\1", token["value"]))
        case "result":
            record.ending = record.ending or result_of(token["result"])
        case "comment" if token["closed"]:
            record.remark(token["text"])
        case "comment":
            record.fail("a comment is never closed")
        case "glyph" if record.moves:
            mark = _GLYPHS.get(written, "") if written.startswith("$") else written.strip("()")
            if mark:
                record.marks[len(record.moves)] = mark
        case "prose" if record.is_open:
            record.remark(written)
        case "broken_tag":
            record.fail(f'{written[:40]!r} is not a tag; write one as [Event "Final"]')
        case "junk" | "close" if record.is_open:
            record.fail(f"{written[:40]!r} is not a move")
