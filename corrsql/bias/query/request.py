"""The arguments of `Database.bias`."""

from dataclasses import dataclass
from typing import Any

from corrsql.arguments import Names

METHODS = ("auto", "matching", "weighting")
POPULATIONS = ("overlap", "treated", "all")
_MIN_BLOCK = 5
# A population that was asked for by name gets no figure if less of it has a counterpart.
_LEAST_SHARE_OF_A_POPULATION = 0.9


@dataclass(frozen=True)
class Request:
    query: str
    treatment: str | None
    covariates: Names
    mediators: Names
    exclude: Names
    reference: Any
    weight: str | None
    cluster: Names
    method: str
    population: str
    min_block: int | None
    alpha: float
    seed: int

    @property
    def least_block(self) -> int:
        return self.min_block or _MIN_BLOCK

    @property
    def least_share(self) -> float:
        """The share of the population that must have a counterpart, for a figure to be given."""
        return 0.0 if self.population == "overlap" else _LEAST_SHARE_OF_A_POPULATION
