import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkrec import InkError
from inkrec.grammar.reader import MAX_CHARACTERS, GrammarError, parse_grammar, read_grammar

HEADER = "version 1\nstart S\n"
PAIR = HEADER + '\n# a comment\nS -> a:"x" b:"y"  # another\n\n    if near(a, b)  @0.5  => "$a, ${b}$$"\n'


def test_a_rule_may_run_over_indented_lines():
    (rule,) = parse_grammar(PAIR).rules
    assert [part.name for part in rule.parts] == ["a", "b"]
    assert rule.cost == pytest.approx(math.log(2))
    assert [getattr(piece, "part", piece) for piece in rule.template] == [0, ", ", 1, "$"]


@pytest.mark.parametrize(
    ("rule", "column", "cause"),
    [
        ("S -> T", 6, "no rule or symbols line defines T"),
        ('S = "x"', 3, "expected '->'"),
        ('S -> "x', 6, "quote is not closed"),
        ('S -> "x" "y"', 10, "no constraint ties y to x"),
        ('S -> "x" "x" if near(x, x)', 10, "two parts are named x"),
        ('S -> "x" "y" if nearby(x, y)', 17, "unknown constraint nearby"),
        ('S -> "x" "y" if near(x, z)', 25, "unknown part z"),
        ('S -> "x" "y" if near(x)', 17, "expected near(part, part"),
        ('S -> "x" "y" if near(x.nose, y)', 24, "no rule has a part named nose"),
        ('S -> "x"  @0', 12, "odds are above 0"),
        ('S -> "x"  => "($y)"', 16, "unknown part y"),
        ('S -> &"x"', 1, "must consume"),
        ('S -> "x"+[near(prev, prev)]', 6, "between prev and next"),
        ('S -> "x"  => "' + "${x|" * 200 + '"', 14, "at most 500 characters"),
        ('S -> "x\x0c" b:"y" if near(xx, b)', 25, "unknown part xx"),
    ],
)
def test_errors_give_line_and_column(rule, column, cause):
    with pytest.raises(GrammarError) as raised:
        parse_grammar(HEADER + rule + "\n", "mine.grammar")
    (message,) = str(raised.value).splitlines()
    assert message.startswith(f"mine.grammar:3:{column}: ")
    assert cause in message


def test_a_later_format_is_refused_before_its_syntax():
    with pytest.raises(GrammarError, match="format 2 needs another version"):
        parse_grammar("version 2\n!!!")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "mine.grammar"
    path.write_bytes(PAIR.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_grammar(path).rules[0].template == parse_grammar(PAIR).rules[0].template


def test_size_is_limited_and_blank_lines_are_free():
    assert len(parse_grammar(PAIR + "\n \n" * 20_000).rules) == 1
    with pytest.raises(InkError, match="at most"):
        parse_grammar(PAIR + " " * MAX_CHARACTERS)


@given(st.integers(0, len(PAIR)), st.integers(0, 6), st.text('S"x(),.+[]@$&:\n 1', max_size=4))
def test_a_damaged_grammar_reads_or_points_into_the_file(start, removed, inserted):
    text = PAIR[:start] + inserted + PAIR[start + removed :]
    try:
        assert parse_grammar(text).starts
    except GrammarError as error:
        assert 1 <= error.line <= text.count("\n") + 1
