"""What the pads assume of the real domains."""

from contextlib import nullcontext

import pytest

import inkrec
from inkrec import InkError, Result
from inkrec.domains import DOMAINS
from inkrec_demo import presentation
from inkrec_demo.notation import NOTATIONS
from inkrec_demo.pad.places import SAMPLES


def test_every_domain_has_a_tab():
    assert tuple(NOTATIONS) == DOMAINS


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_domain_is_teachable_if_it_takes_templates(domain):
    with nullcontext() if NOTATIONS[domain].teachable else pytest.raises(InkError, match="takes no templates"):
        inkrec.Recognizer(domain, templates=inkrec.Templates())


def test_problems_name_no_stroke_ids():
    result = Result(problems=("the OR gate at stroke 12 has no input", "stroke 0 fits no rule", "over 9 strokes"))
    assert presentation.problems(result) == [
        ("The OR gate has no input", 12),
        ("The stroke fits no rule", 0),
        ("Over 9 strokes", None),
    ]


def test_problems_that_are_left_out_are_counted():
    assert [words for words, _ in presentation.problems(Result(problems=tuple("abcdefg")))] == [
        *"ABCD",
        "E (and 2 more)",
    ]


def test_a_circuits_problems_have_a_place():
    unfinished = inkrec.load(SAMPLES / "circuit.inkml").strokes[:-4]
    problems = presentation.problems(inkrec.recognize(unfinished, "logic"))
    assert problems and all(problem.stroke in range(len(unfinished)) for problem in problems)
