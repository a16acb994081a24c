import pytest

from corrsql.engine import render


def test_a_step_refuses_an_argument_that_it_does_not_declare():
    with pytest.raises(TypeError, match="takes no limit"):
        render("engine/rows", table="sales", limit=1)


def test_a_step_needs_each_argument_that_has_no_default_even_if_unused():
    with pytest.raises(TypeError, match="needs ties"):
        render("plans/result.numbered", rows="sales", after=0)
    assert "sales" in render("counting/pairs.projection", tails="sales")
