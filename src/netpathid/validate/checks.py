"""Each check that was asked for, in turn."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd

from netpathid.io.gene_sets import read_gene_list
from netpathid.io.networks import read_network
from netpathid.io.table.reader import source_name
from netpathid.model.audit import Audit
from netpathid.model.errors import InputError
from netpathid.model.gene_names import require_shared_genes
from netpathid.model.network import Network
from netpathid.model.options.validation import ValidationOptions
from netpathid.validate import baselines, stability
from netpathid.validate.controls import Trial, run_controls, run_decoys
from netpathid.validate.drivers import run_driver_controls
from netpathid.validate.finished import FinishedStudy, NotPossible
from netpathid.validate.log import Log


def run_checks(finished: FinishedStudy, settings: ValidationOptions, audit: Audit) -> Log:
    cancer_genes, network = _read_files(finished, settings, audit)
    trial = Trial(finished.study, finished.membership, settings.baseline_top, cancer_genes)
    log = Log(finished.results)
    if "controls" in settings.chosen:
        log.attempt("controls", run_controls, finished, trial, settings.replicates)
    if "drivers" in settings.chosen:
        log.attempt("drivers", run_driver_controls, finished, settings.replicates)
    if "baselines" in settings.chosen:
        log.attempt("baselines: hypergeometric", baselines.run_hypergeometric, finished, trial)
        log.attempt("baselines: pooled", baselines.run_pooled, finished, trial)
        log.attempt("baselines: aggregated", baselines.run_aggregated, finished, trial)
        found = log.tables["baselines"], log.control_curves
        log.attempt("baselines: cancer genes", baselines.run_cancer_genes, finished, trial, *found)
    if "decoys" in settings.chosen:
        log.attempt("decoys", run_decoys, finished, trial)
    if "stability" in settings.chosen:
        log.attempt("stability: alpha", stability.vary_alpha, finished, settings.alphas)
        log.attempt(
            "stability: amplitude cut-off", stability.vary_cutoffs, finished, settings.amplitude_cutoffs
        )
        log.attempt("stability: arm-level events", stability.vary_arms, finished)
        log.attempt("stability: network", stability.vary_network, finished, network)
    return log


def _read_files(
    finished: FinishedStudy, settings: ValidationOptions, audit: Audit
) -> tuple[tuple[str, ...], Network | None]:
    """The known cancer genes and the second network, checked before any long work."""
    genes: tuple[str, ...] = ()
    network, own = None, (finished.membership.genes.tolist(), "the study's network")
    try:
        if settings.cancer_genes is not None:
            genes = read_gene_list(settings.cancer_genes, finished.references.names, audit)
            require_shared_genes(genes, source_name(settings.cancer_genes), *own)
        if settings.second_network is not None:
            network = read_network(settings.second_network, finished.references.names, audit)
            require_shared_genes(network.genes.tolist(), network.name, *own)
    except NotPossible as reason:
        raise InputError(
            "gene names cannot be matched to this study's", finished.folder, remedy=str(reason)
        ) from None
    return genes, network


def describe_options(settings: ValidationOptions) -> dict[str, Any]:
    """For the manifest."""
    return {
        name: source_name(value) if isinstance(value, Path | pd.DataFrame) else value
        for name, value in settings
        if name != "checks"
    }
