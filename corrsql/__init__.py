"""Find what goes together in transaction data, and when it is only Simpson's paradox."""

from importlib import import_module
from typing import TYPE_CHECKING

from corrsql.errors import DataWarning, Error, InputError, LimitError

if TYPE_CHECKING:
    from corrsql.api.baskets import Baskets
    from corrsql.api.bias_report import BiasReport
    from corrsql.api.database import Database, connect
    from corrsql.api.guide import describe_measures, plot_bounds
    from corrsql.api.result import Result
    from corrsql.api.rules import Rules

__version__ = "0.3.0"
__all__ = [
    "Baskets",
    "BiasReport",
    "DataWarning",
    "Database",
    "Error",
    "InputError",
    "LimitError",
    "Result",
    "Rules",
    "connect",
    "describe_measures",
    "plot_bounds",
]

# Imported on first use, so that `corrsql --help` does not load DuckDB.
_MODULE_OF = {
    "Baskets": "baskets",
    "BiasReport": "bias_report",
    "Database": "database",
    "Result": "result",
    "Rules": "rules",
    "connect": "database",
    "describe_measures": "guide",
    "plot_bounds": "guide",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'corrsql' has no attribute {name!r}")
    return getattr(import_module(f"corrsql.api.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
