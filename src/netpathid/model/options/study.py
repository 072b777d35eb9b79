"""A whole study: its cohorts' files and every stage's options."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import Field, ValidationError, model_validator

from netpathid.model.errors import InputError
from netpathid.model.options.base import Options, each
from netpathid.model.options.comparison import ComparisonOptions
from netpathid.model.options.contrasts import ContrastOptions
from netpathid.model.options.drivers import DriverOptions
from netpathid.model.options.inputs import CohortFiles, InputOptions
from netpathid.model.options.modules import ModuleOptions
from netpathid.model.options.pathways import PathwayOptions
from netpathid.model.options.peaks import PeakOptions
from netpathid.model.options.survival import SurvivalOptions


class RunOptions(Options):
    """How a study is run."""

    preset: Literal["default", "paper"] = "default"
    """`paper` runs the methods as published; `default` runs their calibrated versions."""
    seed: int = Field(0, ge=0)
    """The seed of all random numbers."""
    threads: int | None = Field(None, ge=1)
    """The most cores to use. Default: those that this process is allotted."""
    scheduler: str | None = None
    """The address of a Dask scheduler to spread the work over."""
    report: bool = True
    """Write the report, figures and exports."""
    anonymous: bool = False
    """Number the patients in the report, its figures and its exports, and leave their outcomes out."""
    figure_formats: tuple[Literal["svg", "png", "pdf"], ...] = ()
    """A format for the files in figures/, besides SVG; png and pdf take longer. Repeat for more."""


MACHINE_OPTIONS = {"threads": None, "scheduler": None, "report": True}
"""The options that change no table, with their defaults."""

SECTIONS: dict[str, type[Options]] = {
    "run": RunOptions,
    "inputs": InputOptions,
    "peaks": PeakOptions,
    "drivers": DriverOptions,
    "pathways": PathwayOptions,
    "contrasts": ContrastOptions,
    "comparison": ComparisonOptions,
    "modules": ModuleOptions,
    "survival": SurvivalOptions,
}
SECTION_OF = {name: section for section, model in SECTIONS.items() for name in model.model_fields}


class Study(Options):
    """The layout of a study file."""

    title: str = ""
    """The report's heading."""
    analyses: tuple[str, ...] = ()
    """The analyses to run, each with those that it needs. Default: every one that the inputs allow."""
    cohorts: dict[str, CohortFiles] = Field(default_factory=dict)
    run: RunOptions
    inputs: InputOptions
    peaks: PeakOptions
    drivers: DriverOptions
    pathways: PathwayOptions
    contrasts: ContrastOptions
    comparison: ComparisonOptions
    modules: ModuleOptions
    survival: SurvivalOptions

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: dict[str, Any]) -> dict[str, Any]:
        sections = {name: given.get(name, {}) for name in SECTIONS}
        if all(isinstance(section, dict) for section in sections.values()):
            paper = sections["run"].get("preset") == "paper"
            sections = {
                name: {**(SECTIONS[name].paper if paper else {}), **sections[name]} for name in SECTIONS
            }
        return given | sections

    @classmethod
    def build(cls, layout: Mapping[str, Any], file: Path | None = None, /, **options: Any) -> Self:
        """Check a study laid out like a study file, with options by their own names put over it.

        A kind of file among the options, such as `samples`, goes to every cohort.
        """
        merged = dict(layout if file is None else check_options(cls, layout, file).given(layout))
        for name, value in options.items():
            if name in SECTION_OF:
                merged[SECTION_OF[name]] = {**merged.get(SECTION_OF[name], {}), name: value}
            elif name in CohortFiles.model_fields:
                cohorts = merged.get("cohorts", {}).items()
                merged["cohorts"] = {cohort: {**dict(files), name: value} for cohort, files in cohorts}
            else:
                raise InputError(f"there is no option {name!r}", remedy=_suggest(name))
        return check_options(cls, merged, None)

    def given(self, layout: Mapping[str, Any]) -> dict[str, Any]:
        """The layout that this study came from, with its values as checked: paths are now complete."""
        values = {name: getattr(self, name) for name in layout}
        for name in SECTIONS.keys() & values.keys():
            values[name] = {option: getattr(values[name], option) for option in layout[name]}
        return values

    def paths(self) -> list[Path]:
        """Every file and folder that the study names."""
        models = [*self.cohorts.values(), *(getattr(self, name) for name in SECTIONS)]
        return [
            item for model in models for _, value in model for item in each(value) if isinstance(item, Path)
        ]

    def without_files(self) -> Self:
        """The options alone, for a job: a cohort's file may be a large DataFrame."""
        return self.model_copy(update={"cohorts": {}})


Model = TypeVar("Model", bound=Options)


def check_options(model: type[Model], values: Mapping[str, Any], file: Path | None) -> Model:
    try:
        return model.model_validate(dict(values), context={"folder": file.parent} if file else None)
    except ValidationError as error:
        first = error.errors()[0]
        names = [part for part in first["loc"] if isinstance(part, str)]
        name = ".".join(names if file else names[-1:])
        if first["type"] == "extra_forbidden":
            raise InputError(f"there is no option {name!r}", file, remedy=_suggest(names[-1])) from None
        value = "" if isinstance(first["input"], dict) else f" cannot be {first['input']!r:.60}"
        reason = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"option {name!r}{value}", file, remedy=f"{reason}.") from None


def _suggest(name: str) -> str:
    close = get_close_matches(name, [*SECTION_OF, *CohortFiles.model_fields, *Study.model_fields], n=1)
    if not close:
        return "`netpathid run --help-all` lists the options."
    place = f", which a study file has under [{SECTION_OF[close[0]]}]" if close[0] in SECTION_OF else ""
    place = ", which stands at the top of a study file" if close[0] in Study.model_fields else place
    return f"Did you mean {close[0]!r}{place}?"
