import copy
import errno
import io
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import netpathid
from netpathid import InputError
from netpathid.io.staging import files_below
from netpathid.model.tables.study import NOTES
from netpathid.report import workbook
from netpathid.report.exports import finding_graph
from netpathid.report.figures.genome import genome
from netpathid.report.pictures import Picture, picture_files
from netpathid.report.writer import write_report


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files_below(folder)}


def test_the_report_is_redrawn_byte_for_byte_without_the_inputs(folder, tmp_path):
    moved = shutil.copytree(folder, tmp_path / "moved")
    shutil.rmtree(moved / "figures")
    (moved / "report.html").unlink()
    (moved / "exports" / "mine.txt").write_text("kept")
    netpathid.redraw_report(moved)
    assert contents(moved) == contents(folder) | {"exports/mine.txt": b"kept"}


def test_file_names_are_safe(folder):
    names = files_below(folder)
    assert all(re.fullmatch(r"(figures/|exports/|details/)?\w[\w-]*\.\w+", name, re.ASCII) for name in names)
    assert "figures/genome_B.svg" in names


def test_other_formats_are_written_on_request_and_are_repeatable(results):
    pictures = [Picture("genome", "B", "", genome(results, "B"))]
    files = dict(picture_files(pictures, ("png", "pdf")))
    assert sorted(files) == ["genome_B.pdf", "genome_B.png", "genome_B.svg"]
    assert files == dict(picture_files(pictures, ("png", "pdf")))
    with Image.open(io.BytesIO(files["genome_B.png"])) as picture:
        assert picture.width / 300 * 25.4 == pytest.approx(183, abs=0.5)


def test_a_redraw_keeps_its_formats_until_others_are_given(results, tmp_path):
    tables = {name: results[name].query("cohort == 'B'") for name in ("peaks", "chromosomes")}
    netpathid.Results(tables, results.manifest).save(tmp_path, report=False)
    for formats, endings in (("png", ["png", "svg"]), ((), ["png", "svg"]), ("svg", ["svg"])):
        netpathid.redraw_report(tmp_path, figure_formats=formats)
        assert files_below(tmp_path / "figures") == [f"genome_B.{ending}" for ending in endings]
    with pytest.raises(InputError, match="pdf"):
        netpathid.redraw_report(tmp_path, figure_formats="tiff")


def test_no_figure_or_export_names_a_folder_or_on_request_a_patient(results, tmp_path):
    path = next(name for name in results.manifest["inputs"] if "private_folder" in name)
    notes = NOTES.from_rows([("note", path, f"{path} lacks {results.samples['sample'][0]}.")])
    manifest = copy.deepcopy(results.manifest)
    manifest["study"]["run"]["anonymous"] = True
    write_report(netpathid.Results({**results, "notes": notes}, manifest), tmp_path)
    with ZipFile(tmp_path / "exports" / "tables.xlsx") as book:
        parts = [book.read(name) for name in book.namelist()]
    text = b" ".join(
        [*parts, *(own for name, own in contents(tmp_path).items() if name[-4:] not in "xlsx html")]
    ).decode()
    assert "Patient 01" in text and " lacks " not in text and "private_folder" not in text
    assert not any(name in text for name in set(results.samples["sample"]))


def test_a_full_disk_under_the_workbook_is_one_message(results, tmp_path, monkeypatch):
    def open_full(path, *arguments, real=Path.open, **options):
        if path.suffix == ".xlsx":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_full)
    with pytest.raises(InputError, match=r"could not be written.*No space left"):
        netpathid.Results({"notes": NOTES.from_rows()}, results.manifest).save(tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_graph_of_findings_has_each_kind_of_a_gene(results):
    hits = [
        ("A", 1, "PTEN", "loss", 1, 4),
        ("A", 1, "PTEN", "mutation", 1, 2),
        ("A", 2, "PTEN", "loss", 1, 4),
        ("A", 2, "TP53", "up", 0, 0),
    ]
    tables = {
        "findings": pd.DataFrame({"cohort": "A", "finding": [1, 2], "name": ["PI3K", "p53"]}),
        "finding_genes": pd.DataFrame(
            hits, columns=["cohort", "finding", "gene", "kind", "n_altered", "n_assayed"]
        ).assign(known=True),
        "network_edges": pd.DataFrame({"gene_a": ["PTEN", "AKT1"], "gene_b": ["TP53", "PTEN"]}),
    }
    graph = nx.parse_graphml("".join(nx.generate_graphml(finding_graph(netpathid.Results(tables, {})))))
    assert list(graph.edges) == [("PTEN", "TP53")]
    assert graph.nodes["PTEN"] == {
        "known": True,
        "findings": "PI3K; p53",
        "direction": "loss,mutation",
        "loss": 0.25,
        "mutation": 0.5,
    }


def test_tracks_are_zero_based_and_half_open(folder, results):
    peaks = results.peaks.query("cohort == 'B'")
    bed = pd.read_csv(folder / "exports" / "peaks_B.bed", sep="\t", skiprows=1, header=None)
    assert list(bed[0]) == list("chr" + peaks["chrom"])
    assert list(bed[1]) == list(peaks["wide_start"] - 1)
    assert list(bed[2]) == list(peaks["wide_end"])
    assert ((bed[1] <= bed[6]) & (bed[6] < bed[7]) & (bed[7] <= bed[2]) & bed[4].between(0, 1000)).all()
    bins = results.genome_scores.query("cohort == 'B' and direction == 'loss'")
    graph = pd.read_csv(folder / "exports" / "loss_B.bedgraph", sep="\t", skiprows=1, header=None)
    assert np.allclose(graph[3], bins["score"], atol=1e-5)
    assert (graph[1] >= graph.groupby(0)[2].shift(fill_value=0)).all()


def test_graphml_holds_the_networks(folder, results, odd):
    pathway = nx.read_graphml(next(folder.glob("exports/network_script*.graphml")))
    assert pathway.graph["name"] == odd.pathway
    assert pathway.nodes[odd.gene]["role"] == "member"
    assert pathway.nodes["CDKN2A"]["B direction"] == "loss"
    assert {tuple(sorted(edge)) for edge in pathway.edges} <= set(
        map(tuple, results.network_edges.to_numpy())
    )
    module = nx.read_graphml(next(folder.glob("exports/modules_*.graphml")))
    assert set(module) == {odd.gene, "SEPT2", "TP53"}
    assert [kind for *_, kind in module.edges(data="kind")] == ["exclusive"] * 3


def test_the_workbook_has_every_table_and_no_formula(folder, results, odd):
    book = openpyxl.load_workbook(folder / "exports" / "tables.xlsx", read_only=True)
    assert book.sheetnames[:4] == ["contents", "findings", "finding_genes", "drivers"]
    assert set(book.sheetnames[1:]) == set(results)
    cells = [cell for row in book["events"].iter_rows() for cell in row]
    assert {odd.cohort, odd.gene, "SEPT2"} <= {cell.value for cell in cells if cell.data_type == "s"}
    assert "f" not in {cell.data_type for cell in cells}
    header, *lines = book["pathways"].values
    sheet = pd.DataFrame(lines, columns=header)
    assert list(sheet["p"]) == pytest.approx(list(results.pathways["p"]), rel=1e-14, abs=0)
    assert list(sheet["disrupted"]) == list(results.pathways["disrupted"])


def test_the_workbook_says_what_it_cannot_hold(results, tmp_path):
    texts = ["x" * 40_000, "<r>a & b</r>", "{=1+1}", "http://example.org", " padded "]
    tables = {
        "notes": NOTES.from_rows([("note", "a", text) for text in texts]),
        "audit": pd.DataFrame({"item": ["x"] * (workbook.CELLS + 1)}),
    }
    (tmp_path / "book.xlsx").write_bytes(workbook.workbook_bytes(netpathid.Results(tables, results.manifest)))
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    long, *others = (cell.value for cell in book["notes"]["C"][1:])
    assert len(long) == 32_767 and "cut here" in long
    assert others == texts[1:]
    assert "rows are in audit.tsv" in book["audit"]["A1"].value


def test_a_large_workbook_keeps_the_answer_and_the_calls(results, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "CELLS", results.drivers.size * 2 + 1000)
    monkeypatch.setattr(workbook, "CELLS_PER_COHORT", 0)
    tables = {name: results[name] for name in ("genes", "pathways", "drivers")}
    (tmp_path / "book.xlsx").write_bytes(workbook.workbook_bytes(netpathid.Results(tables, results.manifest)))
    sheets = pd.read_excel(tmp_path / "book.xlsx", None, engine="openpyxl")
    assert len(sheets["drivers"]) == len(results.drivers) and sheets["genes"].empty
    assert len(sheets["pathways"]) == results.pathways["disrupted"].sum() > 0
    assert "Only the calls" in sheets["contents"].set_index("table").loc["pathways", "note"]


def test_a_study_whose_tables_are_all_empty_still_has_a_report(results, tmp_path):
    empty = {name: table[np.zeros(len(table), bool)] for name, table in results.items()}
    write_report(netpathid.Results(empty, results.manifest), tmp_path)
    assert files_below(tmp_path) == ["exports/tables.xlsx", "report.html"]
