"""The arguments of `Database.bias`."""

from dataclasses import dataclass
from typing import Any

from corrsql.arguments import Names

METHODS = ("auto", "matching", "weighting")
POPULATIONS = ("overlap", "treated", "all")
MIN_BLOCK = 5
ONE_WEIGHT = (
    "Pass weight for rows that each count many times, or sampling_weight for a survey's rows, "
    "but not both."
)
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
    sampling_weight: str | None

    @property
    def surveyed(self) -> bool:
        return self.sampling_weight is not None

    @property
    def any_weight(self) -> str | None:
        return self.sampling_weight or self.weight

    @property
    def is_bounded(self) -> bool:
        """Whether a block with few counterparts counts for less, or `min_block` decides alone."""
        return self.population == "overlap" and self.min_block is None

    @property
    def least_block(self) -> int:
        return self.min_block or MIN_BLOCK

    @property
    def least_share(self) -> float:
        """The share of the population that must have a counterpart, for a figure to be given."""
        return 0.0 if self.population == "overlap" else _LEAST_SHARE_OF_A_POPULATION
