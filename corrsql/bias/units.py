"""Finds the unit that widens the intervals: a repeated id, or a run of one treatment in time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from corrsql.bias.models.features import Features, kinds_of
from corrsql.bias.models.least_squares import LeastSquares
from corrsql.bias.models.sample import Array, Sample, numbered
from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.columns.kinds import FEW_VALUES
from corrsql.engine import Run, Table

_STEP = "bias/query/units"
_LEAST_RUNS = 12
# A unit must raise the variance by this factor, and by more than the noise of its own count.
_WIDER = 1.1


class _Unit(NamedTuple):
    column: Variable
    basis: Literal["repeats", "runs"]
    # Its column, among the rows.
    key: str


def with_widest_unit(run: Run, study: Study) -> Study:
    """The study, clustered by whichever unit most raises the variance of a difference, if any."""
    if study.cluster_basis == "given":
        return study
    rows, units = study.sample, list(_ids(study))
    for time in _times(study):
        with_runs = _with_runs(run, rows, study.sample, time)
        units += [_Unit(time, "runs", f"run_of_{time.key}")] if with_runs else []
        rows = with_runs or rows
    if not units:
        return study
    held = study.candidates if study.covariates is None else study.covariates
    held = [each for each in held if not each.is_large_code and not each.why_unfit]
    sample = Sample.fetch(run, study, rows, held, codes=[unit.key for unit in units])
    widest = _widest(study, sample, held, units)
    return _clustered(run, study, widest) if widest else study


def _ids(study: Study) -> Iterator[_Unit]:
    """Units grow in number with the rows. The few values of a category do not."""
    for each in study.unused:
        is_named = each.is_named_as_id or each.is_time
        is_many = not each.is_quantity and not each.is_text and each.distinct**2 > each.filled
        if each.distinct >= FEW_VALUES and (is_named or is_many) and each not in study.cluster:
            yield _Unit(each, "repeats", each.key)


def _times(study: Study) -> list[Variable]:
    columns = [*study.unused, *(study.covariates or ())]
    return [each for each in columns if each.is_time and each.distinct >= FEW_VALUES]


def _with_runs(run: Run, rows: Table, among: Table, time: Variable) -> Table | None:
    runs = run.table(f"{_STEP}.runs", rows=among, time=time.key, least_runs=_LEAST_RUNS)
    return (
        run.view(f"{_STEP}.with_runs", rows=rows, time=time.key, runs=runs) if runs.rows else None
    )


def _widest(
    study: Study, sample: Sample, held: Sequence[Variable], units: list[_Unit]
) -> _Unit | None:
    # A row with no id is a unit of its own.
    alone = -1 - np.arange(len(sample))
    codes = {unit: np.where(np.isnan(sample[unit.key]), alone, sample[unit.key]) for unit in units}
    current = _by_context(sample, sample["unit"]) if sample.is_clustered else None
    codes = {
        unit: code
        for unit, code in codes.items()
        if _joins(code, alone if current is None else current)
    }
    if not codes:
        return None
    influences = np.column_stack(
        [*_influences(study, sample, []), *_influences(study, sample, held)]
    )
    usual = _variances(sample, influences, current) + 1e-300
    gains = {}
    for unit, code in codes.items():
        gain = (_variances(sample, influences, code) / usual).max()
        if gain > max(_WIDER, 1 + math.sqrt(2 / len(np.unique(code)))):
            gains[unit] = gain
    return max(gains, key=gains.__getitem__, default=None)


def _by_context(sample: Sample, units: Array) -> Array:
    return numbered(numbered(units) * (sample["grp"].max() + 1) + sample["grp"])


def _joins(coarse: Array, fine: Array) -> bool:
    """Whether it puts some of the finer units together, and parts none."""
    coarse, fine = numbered(coarse), numbered(fine)
    return bool(coarse.max() < fine.max() == numbered(fine * len(fine) + coarse).max())


def _influences(study: Study, sample: Sample, held: Sequence[Variable]) -> Iterator[Array]:
    """Each row's on the treatment's coefficient, in a regression of each outcome."""
    features = Features(sample, kinds_of(held))
    design = features.matrix(features.plain_terms())
    treatment = sample["exposure"] if study.is_trend else 1.0 * (sample["arm"] == study.reference)
    for outcome in study.outcomes:
        known = ~np.isnan(values := sample[outcome.key])
        fit = LeastSquares(design, sample.weight * known + 1e-300, [sample["grp"]])
        x, y = fit.residuals(np.column_stack([treatment, np.where(known, values, 0)])).T * known
        yield x * (y - x * (sample.weight @ (x * y)) / (sample.weight @ x**2 + 1e-300))


def _variances(sample: Sample, influences: Array, units: Array | None) -> Array:
    """Of the sums over all the rows, within contexts. Two rows are sampled at both their rates."""
    weight, rate = sample.weight, sample["rate"]
    if units is None:
        return np.asarray(weight / rate @ influences**2)
    groups = _by_context(sample, units)
    scaled = influences * (weight / rate)[:, np.newaxis]
    sums = np.array([np.bincount(groups, each) for each in scaled.T])
    return np.asarray((sums**2).sum(axis=1) - (1 - rate) @ scaled**2)


def _clustered(run: Run, study: Study, unit: _Unit) -> Study:
    tables = [study.numbered, study.sample]
    if study.is_clustered:
        tables = [run.view(f"{_STEP}.unclustered", rows=each) for each in tables]
    if unit.basis == "runs":
        time = unit.column.key
        runs = run.table(f"{_STEP}.runs", rows=study.numbered, time=time, least_runs=_LEAST_RUNS)
        tables = [
            run.view(f"{_STEP}.with_runs", rows=each, time=time, runs=runs) for each in tables
        ]
    rows, sample = (
        run.view(f"{_STEP}.clustered", rows=each, keys=[unit.key], has_nulls=unit.column.has_nulls)
        for each in tables
    )
    return replace(
        study, numbered=rows, sample=sample, cluster=[unit.column], cluster_basis=unit.basis
    )
