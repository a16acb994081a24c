"""The pictures. Importing this needs the extra `plot`, and says so where it is missing."""

from corrsql.report.charts.confounding import averages, balance, responsibility, slopes, waterfall
from corrsql.report.charts.measures import bounds
from corrsql.report.charts.results import result_chart

__all__ = ["averages", "balance", "bounds", "responsibility", "result_chart", "slopes", "waterfall"]
