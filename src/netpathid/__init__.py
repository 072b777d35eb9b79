"""Find which processes a cancer cohort's alterations disrupt, through which genes, in which patients."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from netpathid.inputs.check.api import check_files as check_files
    from netpathid.model.errors import InputError as InputError
    from netpathid.report.questions.answers import ask as ask
    from netpathid.study.api import find_drivers as find_drivers
    from netpathid.study.api import find_modules as find_modules
    from netpathid.study.api import find_peaks as find_peaks
    from netpathid.study.api import find_subgroups as find_subgroups
    from netpathid.study.api import run_study as run_study
    from netpathid.study.api import score_pathways as score_pathways
    from netpathid.study.comparison import compare_cohorts as compare_cohorts
    from netpathid.study.demo import run_demo as run_demo
    from netpathid.study.fetch import fetch as fetch
    from netpathid.study.gistic2 import run_gistic2 as run_gistic2
    from netpathid.study.merge import merge_results as merge_results
    from netpathid.study.results import Results as Results
    from netpathid.study.results import load_results as load_results
    from netpathid.study.results import redraw_report as redraw_report
    from netpathid.study.steps import propagate as propagate
    from netpathid.study.steps import test_exclusivity as test_exclusivity
    from netpathid.study.steps import test_gene_sets as test_gene_sets
    from netpathid.study.validation import validate_study as validate_study

    __version__: str

# Names are imported on first use, so that the command's help does not wait for pandas and Numba.
_HOMES = {
    "study.api": "run_study find_drivers find_peaks score_pathways find_modules find_subgroups",
    "study.comparison": "compare_cohorts",
    "study.steps": "propagate test_gene_sets test_exclusivity",
    "study.results": "Results load_results redraw_report",
    "report.questions.answers": "ask",
    "study.merge": "merge_results",
    "study.validation": "validate_study",
    "inputs.check.api": "check_files",
    "study.fetch": "fetch",
    "study.demo": "run_demo",
    "study.gistic2": "run_gistic2",
    "model.errors": "InputError",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = [*_HOME_OF, "plot"]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("netpathid")
    if name == "plot":
        return import_module("netpathid.plot")
    if name not in _HOME_OF:
        raise AttributeError(f"module 'netpathid' has no attribute {name!r}")
    return getattr(import_module(f"netpathid.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
