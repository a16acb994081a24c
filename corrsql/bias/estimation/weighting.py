"""The steps of a doubly robust estimate: SQL draws a sample, Python fits, and SQL scores all."""

from collections.abc import Sequence
from typing import NamedTuple

from corrsql.bias.models.features import kinds_of
from corrsql.bias.models.fitting import Model, fit_models
from corrsql.bias.models.sample import Sample
from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table, macros

_MOST_LEVELS_AVERAGED = 12
_LEAST_CODES_AS_CLUSTERS = 25


class Mean(NamedTuple):
    """An average over the rows that share a code: of a variable or a column, or of one level."""

    key: str
    of: Variable | str
    level: int | None = None
    is_logged: bool = False


class Weighting:
    def __init__(
        self,
        run: Run,
        study: Study,
        sample: Sample,
        outcome: Variable,
        held: Sequence[Variable],
        like: "Weighting | None",
    ) -> None:
        self._run, self._study, self._outcome = run, study, outcome.key
        self._plain = [each for each in held if not each.is_large_code]
        self._codes = [(each, self._means(each)) for each in held if each.is_large_code]
        # The rows of one code share what its averages do not show, and that cancels only in sum.
        finest = max(
            (code for code, _ in self._codes), key=lambda each: each.effective, default=None
        )
        is_many = finest and finest.effective >= _LEAST_CODES_AS_CLUSTERS
        self._cluster = "cluster" if study.is_clustered else None
        if finest and is_many and not study.cluster:
            self._cluster = finest.key
        means = [mean.key for _, some in self._codes for mean in some]
        if means:
            rows = self._measured(study.sample, study.numbered, [])
            sample = Sample.fetch(run, study, rows, self._plain, means, self._cluster)
        kinds = kinds_of(self._plain) | dict.fromkeys(means, "average")
        self.model: Model = fit_models(
            study,
            sample.with_outcome(outcome.key),
            kinds,
            outcome.key,
            like.model if like else None,
        )

    def estimates(self) -> tuple[Table, Table]:
        """The differences and the averages, from one pass over all the rows."""
        rows, carried = self._study.numbered, [self._cluster] if self._cluster else []
        sums = self._run.table(
            "inference/influence.sums",
            scores=self._scores(self._scored(rows, rows, carried), carried),
            cluster=self._cluster,
            more=self._more,
        )
        return self._run.view("inference/influence.sandwich", sums=sums), self._levels(sums)

    def weights(self, held: Sequence[Variable]) -> Table:
        study, keys = self._study, [each.key for each in held]
        carried = ["treatment", *keys, *["cluster"] * study.is_clustered]
        scored = self._scored(study.sample, study.numbered, [*carried, "rate"])
        rows = self._scores(scored, [*carried, "rate", *["outcome"] * (not study.is_trend)])
        if study.is_trend:
            return self._run.view("bias/estimation/trend.weights", scores=rows)
        return self._run.view(
            "bias/estimation/balance.sided",
            weights=self._run.view("bias/estimation/balance.of_sample", scores=rows),
            covariates=held,
            reference=study.reference,
            clustered=study.is_clustered,
        )

    def steps(self, rows: Table, prefix: str) -> dict[str, str]:
        """The same averages as named SELECTs, of which the last has them."""
        scored, parts, sums = (Table(f"{prefix}_{name}") for name in ("scored", "parts", "sums"))
        found = {
            scored.sql: self._scored(rows, rows, []),
            parts.sql: self._scores(scored, []),
            sums.sql: self._run.view(
                "inference/influence.sums",
                scores=parts,
                cluster=None,
                more=self._more,
                with_products=False,
            ),
            f"{prefix}_levels": self._levels(sums),
        }
        return {name: view.sql[1:-1].strip() for name, view in found.items()}

    @property
    def _more(self) -> Sequence[str]:
        return () if self._study.is_trend else macros("inference/aipw").summed

    def _means(self, code: Variable) -> list[Mean]:
        """Given these, a code says no more of the treatment (Arkhangelsky and Imbens, 2024)."""
        wanted: list[tuple[Variable | str, int | None, bool]] = [("exposure", None, False)]
        if not self._study.is_trend:
            arms = self._study.commonest_arms[:_MOST_LEVELS_AVERAGED]
            wanted = [("arm", arm, False) for arm in arms[1:]]
            wanted += [("arm", arm, True) for arm in arms]
        for each in self._plain:
            levels = range(1, min(each.distinct, _MOST_LEVELS_AVERAGED))
            wanted += (
                [(each, None, False)] if each.is_quantity else [(each, n, False) for n in levels]
            )
        return [Mean(f"{code.key}_mean_{number}", *each) for number, each in enumerate(wanted, 1)]

    def _measured(self, rows: Table, everything: Table, covariates: Sequence[Variable]) -> Table:
        return self._run.view(
            "bias/models/scoring.measured",
            rows=rows,
            everything=everything,
            outcome=self._outcome,
            covariates=covariates,
            codes=self._codes,
        )

    def _scored(self, rows: Table, everything: Table, carried: Sequence[str]) -> Table:
        return self._run.view(
            "bias/models/scoring.scored",
            measured=self._measured(rows, everything, self._plain),
            model=self.model,
            has_means=bool(self._codes),
            outcome=self._outcome,
            carried=[*carried, *(["exposure"] if self._study.is_trend else [])],
        )

    def _scores(self, scored: Table, carried: Sequence[str]) -> Table:
        if self._study.is_trend:
            return self._run.view(
                "bias/estimation/trend.scores",
                rows=scored,
                outcome=None,
                covariates=[],
                carried=carried,
                clustered=self._cluster,
            )
        return self._run.view(
            "inference/aipw.scores",
            scored=scored,
            population=self._study.request.population,
            carried=carried,
            surveyed=self._study.request.surveyed,
            is_one_pair=all(len(fit.arms) == 2 for fit in self.model.fits),
        )

    def _levels(self, sums: Table) -> Table:
        if self._study.is_trend:
            return self._run.view("bias/estimation/trend.levels", sums=sums)
        return self._run.view("inference/aipw.levels", sums=sums, reference=self._study.reference)
