"""Two small simulated cohorts, in which a cohort, a patient, a group and a set have awkward names."""

import base64
import gzip
import html
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import netpathid
from netpathid.reference.builtin import load_genome, load_transcript_lengths
from tests import simulate

NAMES = SimpleNamespace(
    cohort="肺 <i>&amp;+#?",
    patient="=HYPERLINK(1)",
    group="<img src=x onerror=alert(1)> &",
    pathway="</script><b>RAS & co/%",
    title='<u>Awkward</u> & "quoted"',
)
DRIVERS = [["KRAS", "NF1", "BRAF"], ["TP53"], ["KMT2D"]]


def write_cohort(folder, prefix, size, random):
    """The last five patients have no mutation data, and one further sample is not on the list."""
    patients = simulate.sample_names(prefix, size)
    patients[1:3] = [NAMES.patient, "007"] if prefix == "JANE" else patients[1:3]
    peaks = {"MYC": "gain", "CDKN2A": "loss", "KRAS": "gain"}
    segments = simulate.simulate_segments(
        load_genome("hg19"), [*patients, f"{prefix}-unwanted"], peaks, random
    )
    mutations = simulate.simulate_mutations(load_transcript_lengths(), patients[:-5], DRIVERS, random)
    groups = pd.Series(np.arange(size) % 2, patients)
    clinical = simulate.simulate_outcomes(groups, 3, random)
    clinical = clinical.assign(time=clinical["time"] + 0.0123, kind=np.where(groups, NAMES.group, "plain"))
    clinical["ward"] = [f"secret ward {number}" for number in range(size)]
    tables = {"segments": segments, "mutations": mutations, "clinical": clinical}
    tables["samples"], tables["sequenced"] = (
        pd.DataFrame({"sample": own}) for own in (patients, patients[:-5])
    )
    if prefix == "JANE":
        genes = [*load_transcript_lengths().index[:150], *DRIVERS[0]]
        tables["expression"] = simulate.simulate_expression(genes, groups, genes[-20:], random)
    for kind, table in tables.items():
        table.to_csv(folder / f"{prefix[0]}_{kind}.tsv", sep="\t", index=False)
    return "\n".join(f'{kind} = "{prefix[0]}_{kind}.tsv"' for kind in tables)


@pytest.fixture(scope="session")
def awkward():
    return NAMES


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("inputs") / "private folder", np.random.default_rng(2)
    folder.mkdir()
    members = [*DRIVERS[0], "HRAS", "NRAS", "RAF1"]
    (folder / "mine.gmt").write_text("\t".join([NAMES.pathway, "", *members]) + "\n")
    signature = ",".join([*load_transcript_lengths().index[133:150], *DRIVERS[0]])
    (folder / "study.toml").write_text(
        f"""title = '{NAMES.title}'
        inputs.gene_sets = ["core", "hallmark", "mine.gmt"]
        contrasts.compare = ["kind"]
        modules.module_permutations = 100
        survival = {{ random_signatures = 5, signature = "{signature}" }}
        [cohorts."{NAMES.cohort}"]
        {write_cohort(folder, "JANE", 80, random)}
        [cohorts.B]
        {write_cohort(folder, "OMAR", 40, random)}""",
        encoding="utf-8",
    )
    return netpathid.run_study(folder / "study.toml", threads=1)


@pytest.fixture(scope="session")
def report(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "out"
    study.save(folder)
    return folder


@pytest.fixture(scope="session")
def unpacked():
    """All that a page holds, by name; `page` is what is not compressed."""

    def unpack(path):
        pattern, page = r'data-name="([^"]+)">([^<]*)', path.read_text(encoding="utf-8")
        parts = {
            name: gzip.decompress(base64.b64decode(own)).decode(errors="replace")
            for name, own in re.findall(pattern, page)
        }
        del parts["library"]
        return parts | {"page": html.unescape(re.sub(pattern, "", page))}

    return unpack


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on PATH")


@pytest.fixture(scope="module")
def chromium(playwright):
    quiet = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    program = installed("chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture(scope="module")
def firefox(playwright):
    # This channel drives Mozilla's own build, and not Playwright's patched one.
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=installed("firefox-esr", "firefox")
    )
