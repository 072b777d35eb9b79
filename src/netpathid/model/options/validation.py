"""Options of `netpathid validate`."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from netpathid.model.options.base import Options, Source

Check = Literal["controls", "drivers", "baselines", "decoys", "stability"]

RUN_OPTIONS = ("seed", "threads", "scheduler", "report")
"""The options of a run that `validate` takes too. The seed is the study's unless it is given."""


class ValidationOptions(Options):
    """How a finished study is put to the test."""

    checks: tuple[Check, ...] = ()
    """A check to run; the earlier results of the others stay. Repeat for more. Default: all."""
    replicates: int = Field(20, ge=1, le=1000)
    """Runs of each negative control."""
    cancer_genes: Source | None = None
    """Known cancer genes, as a list or the Cancer Gene Census, to measure their share of the top pathways."""
    second_network: Source | None = None
    """Another network to repeat the study on. Default: the built-in STRING, if the study used its own."""
    alphas: tuple[Annotated[float, Field(ge=0, le=0.99)], ...] = (0.1, 0.3, 0.7, 0.9)
    """A value of alpha to repeat the study with. Repeat for more."""
    amplitude_cutoffs: tuple[Annotated[float, Field(gt=0, lt=2)], ...] = (0.1, 0.3, 0.5)
    """A `gain_threshold` and `loss_threshold` to call the peaks again with. Repeat for more."""
    baseline_top: float = Field(0.05, gt=0, lt=1)
    """The share of genes that the baselines test for overlap, where genes are ranked and not in peaks."""

    @property
    def chosen(self) -> list[Check]:
        """The checks to run: those asked for, and those that a file was given for."""
        files = {"baselines": self.cancer_genes, "stability": self.second_network}
        return [
            check
            for check in get_args(Check)
            if not self.checks or check in self.checks or files.get(check) is not None
        ]
