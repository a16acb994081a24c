"""Calls a table macro as a SQL client would, and compares its rows with Python's."""

import pytest

from corrsql.engine import identifier, literal

READING = ("basket", "item", "weight", "customer", "exclude")


def call(verb, source, **arguments):
    named = "".join(f", {identifier(name)} := {literal(one)}" for name, one in arguments.items())
    return f"FROM corrsql_{verb}({literal(source)}{named})"


def assert_same(found, expected):
    """The same columns, types and rows, in the same order."""
    assert found.columns == expected.columns
    assert found.types == expected.types
    return assert_same_rows(found.fetchall(), expected.fetchall())


def assert_same_rows(ours, theirs):
    """Returns how many there are."""
    assert len(ours) == len(theirs)
    for one, other in zip(ours, theirs, strict=True):
        if one != other:
            assert list(one) == [_near(cell) for cell in other]
    return len(ours)


def _near(cell):
    return pytest.approx(cell, rel=1e-9, abs=1e-12) if isinstance(cell, float) else cell
