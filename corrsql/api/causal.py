"""The verbs of `Database` that ask whether a comparison is confounded, and by what."""

from typing import TYPE_CHECKING, Any, Literal, Unpack

from corrsql.arguments import Names, as_list, fraction, one_of, strict, whole_number
from corrsql.columns.uses import Use
from corrsql.engine import Engine
from corrsql.errors import InputError
from corrsql.sources import FileOptions, open_source

if TYPE_CHECKING:
    from corrsql.api.bias_report import BiasReport
    from corrsql.api.result import Result
    from corrsql.bias.independence.hybrid import Independence


class CausalVerbs:
    # NumPy, SciPy and sqlglot are slow to import, so each verb imports its job when it is called.
    engine: Engine

    @strict
    def bias(
        self,
        query: str,
        *,
        treatment: str | None = None,
        covariates: Names = None,
        mediators: Names = None,
        exclude: Names = None,
        reference: Any = None,
        weight: str | None = None,
        sampling_weight: str | None = None,
        cluster: Names = None,
        method: str = "auto",
        population: str = "overlap",
        min_block: int | None = None,
        alpha: float = 0.01,
        seed: int = 0,
        **options: Unpack[FileOptions],
    ) -> "BiasReport":
        """Check a GROUP BY query for confounding, explain it, and adjust its averages.

        Args:
            query: `SELECT treatment, context..., avg(outcome)... FROM ... GROUP BY ...`,
                or a trend, `SELECT regr_slope(outcome, exposure) FROM ...`.
            treatment: The grouping column to compare by; the first, unless named.
            covariates: Columns settled before the treatment. Discovered if None; `[]` is none.
            mediators: Columns that the treatment acts through. Discovered with the covariates.
            exclude: Columns to keep out of discovery, such as any recorded after the outcome.
            reference: The value to compare the others with; 0 or false, or else the commonest.
            weight: A column that says how many times each row counts.
            sampling_weight: A column of survey weights, whose scale does not matter.
            cluster: The unit whose rows are not independent. Recognised if None; `[]` is none.
            method: "matching" in exact blocks, "weighting" by a doubly robust model, or "auto".
            population: Whom the figures speak for: "overlap", "treated" or "all".
            min_block: The rows of each treatment value that a block needs, to be kept; 5.
                If it is named, a block that is kept always counts in full.
            alpha: The level of the tests of independence.
            seed: Seeds the permutation tests, and the sample of a large table.
            options: How to read a file named in FROM, as for `baskets`.
        """
        from corrsql.api.bias_report import BiasReport
        from corrsql.bias.account.tables import explain
        from corrsql.bias.analysis import adjust
        from corrsql.bias.query.request import METHODS, POPULATIONS, Request
        from corrsql.report.bias.details import fetch_details

        request = Request(
            query,
            treatment,
            covariates,
            mediators,
            exclude,
            reference,
            weight,
            cluster,
            one_of("method", method, METHODS),
            one_of("population", population, POPULATIONS),
            None if min_block is None else whole_number("min_block", min_block),
            *_testing(alpha, seed),
            sampling_weight,
        )
        with self.engine.run() as run:
            analysis = explain(run, adjust(run, request, options))
            return BiasReport(self.engine, analysis, fetch_details(run, analysis))

    @strict
    def paradoxes(
        self,
        source: object,
        outcome: Names = None,
        treatment: Names = None,
        *,
        exclude: Names = None,
        weight: str | None = None,
        cluster: Names = None,
        top: int | None = 20,
        **options: Unpack[FileOptions],
    ) -> "Result":
        """Scan a table for the comparisons and trends that another column reverses or erases.

        Args:
            source: A table, a SELECT, a file or a data frame, with a row for each case.
            outcome: The columns to take averages of. Any, if None.
            treatment: The columns to compare by. Any, if None.
            exclude: Columns to leave out.
            weight: A column that says how many times each row counts.
            cluster: The unit whose rows are not independent.
            top: How many to keep, the gravest first; None for all.
            options: How to read a file, as for `baskets`.
        """
        from corrsql.api.rules import result_of
        from corrsql.bias.scan.paradoxes import Scan, paradoxes

        scan = Scan(
            outcome,
            treatment,
            exclude,
            weight,
            cluster,
            None if top is None else whole_number("top", top),
        )
        with self.engine.run() as run:
            opened = open_source(run, source, dict.fromkeys(as_list(weight), Use.COMPUTED), options)
            return result_of(self.engine, paradoxes(run, opened, source, scan))

    @strict
    def markov_boundary(
        self,
        source: object,
        column: str,
        *,
        exclude: Names = None,
        weight: str | None = None,
        alpha: float = 0.01,
        seed: int = 0,
        **options: Unpack[FileOptions],
    ) -> list[str]:
        """The columns given which `column` is independent of all the others."""
        return self._discover("boundary", source, column, exclude, weight, alpha, seed, options)

    @strict
    def parents(
        self,
        source: object,
        column: str,
        *,
        exclude: Names = None,
        weight: str | None = None,
        alpha: float = 0.01,
        seed: int = 0,
        **options: Unpack[FileOptions],
    ) -> list[str]:
        """The direct causes of `column`. Data shows them only if two are not directly linked."""
        return self._discover("parents", source, column, exclude, weight, alpha, seed, options)

    @strict
    def independence(
        self,
        source: object,
        x: str,
        y: str,
        given: Names = None,
        *,
        weight: str | None = None,
        method: str = "hybrid",
        alpha: float = 0.01,
        seed: int = 0,
        **options: Unpack[FileOptions],
    ) -> "Independence":
        """Test whether x and y are independent among rows alike in the `given` columns.

        `method` is "chi_square", "permutation", or "hybrid", which uses χ² only where it is safe.
        A permutation test draws enough tables for its p to fall well below `alpha`.
        """
        from corrsql.bias.discovery.structure import independence
        from corrsql.bias.independence.hybrid import METHODS

        testing = (one_of("method", method, METHODS), *_testing(alpha, seed))
        with self.engine.run() as run:
            opened = open_source(run, source, dict.fromkeys(as_list(weight), Use.COMPUTED), options)
            return independence(run, opened, [x, y, *as_list(given)], weight, *testing)

    def _discover(
        self,
        what: Literal["boundary", "parents"],
        source: object,
        column: str,
        exclude: Names,
        weight: str | None,
        alpha: float,
        seed: int,
        options: FileOptions,
    ) -> list[str]:
        from corrsql.bias.discovery.structure import discovery_around

        testing = _testing(alpha, seed)
        with self.engine.run() as run:
            opened = open_source(run, source, dict.fromkeys(as_list(weight), Use.COMPUTED), options)
            discovery, target = discovery_around(run, opened, column, exclude, weight, *testing)
            return [each.name for each in getattr(discovery, what)(target)]


def _testing(alpha: float, seed: int) -> tuple[float, int]:
    if fraction("alpha", alpha) in (0, 1):
        raise InputError(f"alpha must lie between 0 and 1, not {alpha!r}.")
    return float(alpha), whole_number("seed", seed, least=0)
