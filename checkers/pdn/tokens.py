"""The words of PDN, and of the prose that people put around it."""

import re
from collections.abc import Iterator

from checkers.move import DASHES

Token = re.Match[str]

RESULT_SPELLINGS = {
    **dict.fromkeys(["1-0", "2-0"], "1-0"),
    **dict.fromkeys(["0-1", "0-2"], "0-1"),
    **dict.fromkeys(["1/2-1/2", "\N{VULGAR FRACTION ONE HALF}-\N{VULGAR FRACTION ONE HALF}"], "1/2-1/2"),
    **dict.fromkeys(["1-1", "0.5-0.5", "1/2"], "1/2-1/2"),
    **dict.fromkeys(["*", "0-0"], "*"),
}

_RESULT = "|".join(re.escape(spelling).replace(r"\-", "[ ]?[-DASHES][ ]?") for spelling in RESULT_SPELLINGS)
_TOKEN = re.compile(
    r"""(?: (?<= [0-9!?] ) ; (?= [ \t]*+ [0-9] [-0-9xX./!? \t]*+ (?! \w ) ) )?  # between moves, not a remark
    (?P<gap> [\s,]*+ ) (?:
        (?P<result> (?: RESULT ) (?![0-9]) )
      | (?P<number> (?: [0-9]++ [ ]? )? [.\u2026]++ | [0-9]++ : (?= [ ]++ [0-9]{1,2} [-x] ) )
      | (?P<move> (?P<squares> [0-9]{1,2} (?: [ ]{0,2} [-xX:\xd7DASHES] \s{0,2} [0-9]{1,2} (?![0-9]) )++ )
                  (?P<mark> [!?*]*+ ) )
      | (?P<tag> \[ \s*+ (?P<name> \w++ ) \s*+ ["\u201c]
                 (?P<value> (?: \\. | [^\\\n] ){0,9999}?  # on one line, quotes need no escape
                          | (?: \\. | [^\\"\n] | \n (?! [ \t]*+ \[ ) ){0,9999}+ )
                 ["\u201d] \s*+ \] )
      | (?P<comment> \{ (?P<text> (?: [^}\n]++ | \n (?! \[ \w++ [ ] " ) )*+ ) (?P<closed> \} )? )
      | (?P<remark> [%;] .* )
      | (?P<setup> / \s*+ (?i: FEN | (?= [BW?] : ) )
                  (?P<fen> (?: \s*+ " [^"/]{0,999}+ " \s*+ | [^\s"/]*+ ) ) (?P<ended> / )? )
      | (?P<mail> (?<! [^\n] )
                  (?i: from | to | b?cc | date | sent | subject | received | references | message-id
                     | (?: in- )? reply-to | (?: x | list | content ) - [\w-]++ )
                  : .* (?: \n [ \t]++ (?! 1\. | \[ ) \S .* )*+ )
      | (?P<glyph> \$[0-9]++ | [!?]++ | \( [!?]++ \) )
      | (?P<open> \( )
      | (?P<close> \) )
      | (?P<algebraic> [a-h][1-8] (?: [-x:]? [a-h][1-8] )++ (?! \w ) )
      | (?P<prose> [^\s0-9{}()\[\]]++ )
      | (?P<broken_tag> \[ .* )
      | (?P<junk> [^\s{()]++ )
      | (?P<end> \Z )
    )""".replace("RESULT", _RESULT).replace("DASHES", DASHES),
    re.VERBOSE,
)


def tokens(text: str, start: int = 0) -> Iterator[Token]:
    """Each token's `lastgroup` is its kind, and its group `gap` is the blanks before it."""
    return _TOKEN.finditer(text, start)


def follows_blank_line(token: Token) -> bool:
    return token["gap"].count("\n") > 1
