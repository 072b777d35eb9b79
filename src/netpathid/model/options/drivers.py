"""Options of the drivers stage."""

from pydantic import Field

from netpathid.model.options.base import Options, SourceOrNone


class DriverOptions(Options):
    """How driver genes are named."""

    known_genes: SourceOrNone | None = None
    """The genes to favour as drivers: a list, a table with `gene` and `role`, or `none`. Default: those of
    the core pathways."""
    driver_q: float = Field(0.1, gt=0, lt=1)
    """The false-discovery rate of mutated drivers, known and new together; and of fused ones."""
