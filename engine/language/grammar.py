"""The grammar of scripts, and the limits on their size.

lark's contextual lexer looks only for what may come next, so a word such as `at` or `wins` is a
keyword where one fits and a name everywhere else.
"""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark

MAX_CHARACTERS = 20_000
MAX_BLOCK_DEPTH = 20
MAX_EXPRESSION_DEPTH = 50
MAX_DEPTH = 100  # of a whole script's tree, which each `else if` deepens too
MAX_NUMBER = 1_000_000_000
MAX_LISTED_FACES = 1_000
MAX_NOTE_LENGTH = 200

RESERVED = ("if", "else", "elif", "for", "in", "and", "or", "not")

# Accents may be saved as characters of their own, which \w leaves out.
_LETTER = r"[\w\u0300-\u036f]"
WORD = rf"[^\W\d]{_LETTER}*"
_END = rf"(?!{_LETTER})"

_KEEP = r"(?i:[kd][hl])"
# A die before another roller's suffix is still a die, so `d20r1` is refused and not made a name.
_SUFFIX = rf"(?:{_KEEP}|r[or]?|k|c[sf])[0-9]*"
_THEN_KEEP = rf"(?=(?:{_KEEP}[0-9]*)?{_END})"
DIE = rf"[dD](?:[0-9]+(?=(?:{_SUFFIX}){{0,3}}{_END})|[fF]{_THEN_KEEP}|%)"

# A statement's first word is a plain name in `note = 1`, `pick.hp -= 1` and `pick leaves`.
_NOT_SET = r"(?! *(?:[-+*\/]?=|[.\[]))"
_NOT_NAME = _NOT_SET + r"(?! *\(| +(?:leaves|wins) *(?:#|\n|$))"

# Each keyword, and what must not follow it.
KEYWORDS = {
    **dict.fromkeys([*RESERVED, "where", "by", "highest", "lowest", "at", "random"], ""),
    **dict.fromkeys(["from", "to", "mod", "leaves", "wins"], ""),
    **dict.fromkeys(["repeat", "return"], _NOT_SET),
    **dict.fromkeys(["pick", "note", "together"], _NOT_NAME),
}

_RULES = r"""
script: _statement*
formula: expression
signature: NAME (_OPEN (NAME (_COMMA NAME)* _COMMA?)? _CLOSE)?

_statement: _simple _NEWLINE | if_else | for_each | for_range | repeat | pick_one | together
_simple: assign | leaves | wins | note | give_back | alone
block: _simple _NEWLINE | _NEWLINE _INDENT _statement+ _DEDENT

if_else: IF expression COLON block [otherwise]
otherwise: ELSE COLON block | else_if
else_if: (ELSE IF | ELIF) expression COLON block [otherwise]
for_each: FOR members COLON block
for_range: FOR NAME IN total TO expression COLON block
repeat: REPEAT expression COLON block
pick_one: PICK candidates COLON block [otherwise]
together: TOGETHER COLON block

members: NAME IN total [where] [order] -> selection
candidates: NAME FROM total [where] [order] -> selection
counted: NAME IN total [where] -> selection
where: WHERE expression
order: BY (HIGHEST | LOWEST) expression | AT RANDOM

assign: expression ASSIGN expression
leaves: expression LEAVES
wins: expression WINS
note: NOTE TEXT
give_back: RETURN [expression]
alone: expression

?expression: either | either IF either ELSE expression -> conditional
?either: both | either OR both -> binary
?both: negation | both AND negation -> binary
?negation: comparison | NOT negation -> unary
?comparison: total | total COMPARE total -> binary
?total: product | total SIGN product -> binary
?product: signed | product (TIMES | MOD) signed -> binary
?signed: part | SIGN signed -> unary
?part: number | bracketed | dice
    | NAME -> name
    | part _DOT WORD -> attribute
    | part _OPEN_SQUARE expression _CLOSE_SQUARE -> nth
    | NAME _OPEN (expression (_COMMA expression)* _COMMA?)? _CLOSE -> call
    | NAME _OPEN counted _CLOSE -> count
    | NAME _OPEN expression FOR counted _CLOSE -> sum
number: NUMBER
bracketed: _OPEN expression _CLOSE

dice: _amount? (die | worked_out_die | listed_die) _suffixes? | _amount plain_die _suffixes?
_amount: number | bracketed
_suffixes: EXPLODE keep? | keep EXPLODE?
die: DIE
plain_die: PLAIN_DIE
worked_out_die: _D bracketed
listed_die: _D _OPEN_CURLY face (_COMMA face)* _COMMA? _CLOSE_CURLY
face: [SIGN] number
keep: KEEP _amount?

%declare _INDENT _DEDENT
"""

_TERMINALS = rf"""
NAME: /(?!(?:{"|".join(RESERVED)}){_END}){WORD}/
WORD: /{WORD}/
NUMBER: /[0-9]+/
TEXT: /"[^"\n]*"|["“”„][^"“”\n]*["“”]|['\u2018\u2019](?:[^'\u2019\n]|['\u2019](?=\w))*['\u2019]/

DIE.3: /{DIE}/
_D.3: /[dD](?=\(| *\{{)/
PLAIN_DIE.2: /D{_THEN_KEEP}/
KEEP.2: /{_KEEP}(?![^\W\d])/
EXPLODE: /!!?(?!=)/

ASSIGN: /[-+]=|=(?![=<>]|[-+] )/
COMPARE: /[<>=!]=|<(?![<>])|>(?![<>])|[≤≥≠]/
SIGN: /[-+](?!=)/
TIMES: /[*\/](?![*\/=])/
COLON: ":"
_DOT: /\.(?![0-9.])/
_COMMA: ","
_OPEN: "("
_CLOSE: ")"
_OPEN_SQUARE: "["
_CLOSE_SQUARE: "]"
_OPEN_CURLY: "{{"
_CLOSE_CURLY: "}}"
_NEWLINE: /\n/
%ignore / +|#[^\n\x85\u2028\u2029]*/
"""


@cache
def parser() -> "Lark":
    """Built when first needed: most commands, and every worker, never read a script."""
    from lark import Lark
    from lark.lark import PostLex

    class KeepLineEnds(PostLex):
        """A line may end anywhere inside brackets, so every state's lexer must know the token."""

        always_accept = ("_NEWLINE",)

        def process(self, stream):  # type: ignore[no-untyped-def]
            return stream

    keywords = "".join(
        f"{word.upper()}.2: /{word}{_END}{unless}/\n" for word, unless in KEYWORDS.items()
    )
    return Lark(
        _RULES + _TERMINALS + keywords,
        parser="lalr",
        lexer="contextual",
        start=["script", "formula", "signature"],
        postlex=KeepLineEnds(),
        propagate_positions=True,
    )
