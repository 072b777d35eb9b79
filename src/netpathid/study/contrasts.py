"""The stages that compare groups of patients: those of a clinical column, and a study's cohorts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from netpathid.contrasts.altered_genes import pack
from netpathid.contrasts.cohorts import compare_findings
from netpathid.contrasts.columns import Test, compare_columns
from netpathid.contrasts.labels import study_labels
from netpathid.drivers.mutated import mutated_drivers
from netpathid.drivers.mutation_evidence import count_codons
from netpathid.inputs.checked import Inputs
from netpathid.model.alterations import hits_in
from netpathid.model.audit import Audit
from netpathid.model.drivers import Drivers, Findings
from netpathid.model.options.study import Study
from netpathid.model.tables.catalogue import TABLES
from netpathid.numerics.workers import allotted_cpus
from netpathid.study.drivers import DRIVERS, driver_tables
from netpathid.study.findings import FINDINGS
from netpathid.study.mutations import mutation_rates
from netpathid.study.stage import Done, Job, Stage, Summary, Task


def _prepare(inputs: Inputs) -> Job[None] | None:
    labels = study_labels(inputs.study.contrasts.compare, list(inputs.cohorts.values()), inputs.audit)
    if not labels:
        return None
    test = partial(mutated_drivers, rates=mutation_rates(inputs), roles=inputs.roles)
    return partial(_compare, labels, test, inputs.study.drivers.driver_q)


def _compare(
    labels: Mapping[str, Sequence[pd.Series]],
    test: Test,
    level: float,
    task: Task,
    drivers: Drivers | None,
    findings: Findings | None,
) -> Done[None] | None:
    cohort = task.cohort
    if drivers is None or cohort.name not in labels:
        return None
    tables = compare_columns(cohort, labels[cohort.name], drivers, findings, test, level)
    if "drivers" in tables and cohort.mutations is not None:
        grown = replace(drivers, table=tables["drivers"])
        tables |= driver_tables(grown, hits_in(findings.genes) if findings else ())
        tables["codons"] = count_codons(
            cohort.mutations, grown.table.query("kind == 'mutation'"), drivers.roles
        )
    if tables["contrasts"].empty:
        task.audit.warn(cohort.name, "It has no drivers in which to compare its groups.")
    return Done(None, tables)


def _prepare_saving(inputs: Inputs) -> Job[None] | None:
    return _save if any(len(cohort.assayed) for cohort in inputs.cohorts.values()) else None


def _save(task: Task, drivers: Drivers | None) -> Done[None] | None:
    if drivers is None or not drivers.alterations.assays:
        return None
    return Done(None, {"altered_genes": pack(drivers.alterations)})


def _compare_cohorts(study: Study, audit: Audit, *tables: pd.DataFrame) -> Done[None]:
    return Done(None, compare_findings(*tables, threads=study.run.threads or allotted_cpus()))


CONTRASTS = Stage("Comparing groups", _prepare, needs=(DRIVERS, FINDINGS))
ALTERED_GENES = Stage("Listing altered genes", _prepare_saving, needs=(DRIVERS,))
_READ = ("drivers", "findings", "finding_genes", "altered_genes", "assays", "panels")
BETWEEN_COHORTS = Summary(
    _compare_cohorts, tuple(TABLES[name] for name in _READ), needs=(ALTERED_GENES, CONTRASTS)
)
