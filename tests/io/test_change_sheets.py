"""Spreadsheets with a column for each gene."""

import pandas as pd
import pytest

import netpathid
from netpathid.io.alteration_words import word_value
from netpathid.io.file_kinds import recognise
from netpathid.reference.builtin import load_names

SHEET = pd.DataFrame(
    {
        "Patient": [f"P{number:02}" for number in range(12)],
        "KIT": ["V559D"] * 4 + ["exon 17"] + ["M541L"] + ["WT"] * 6,
        "PDGFRA": ["V824V"] * 6 + ["D842V"] * 3 + ["WT"] * 3,
        "NPM1": ["W288Cfs*12"] * 2 + ["WT"] * 8 + ["not tested"] * 2,
    }
)


@pytest.mark.parametrize("unaltered", ["WT", "", "-", "NA"])
def test_a_sheet_gives_the_events_and_denominators_that_a_reader_would_count(tmp_path, unaltered):
    SHEET.replace("WT", unaltered).to_csv(tmp_path / "gist.csv", index=False)
    results = netpathid.run_study([tmp_path / "gist.csv"], gene_sets="core")
    questions = {"KIT": (5, 12), "PDGFRA": (3, 12), "PDGFRA D842V": (3, 12), "NPM1 W288fs": (2, 10)}
    answers = {question: netpathid.ask(results, question).patients["fits"] for question in questions}
    assert {question: (own.sum(), len(own)) for question, own in answers.items()} == questions


def test_a_sheet_with_other_alterations_or_without_changes_is_a_matrix():
    kinds = [
        recognise(table, load_names())
        for table in (
            SHEET,
            SHEET.replace("D842V", "AMP"),
            SHEET.replace(r"^[^PW].*|W288.*", "MUT", regex=True),
        )
    ]
    assert kinds == ["mutations", "alterations", "alterations"]


def test_in_a_matrix_a_fusion_is_an_alteration_and_a_silent_change_is_none():
    cells = ["FUSION", "Fusion", "EML4-ALK fusion", "rearranged", "V824V", "p.R213=", "V824V;D842V"]
    assert list(map(word_value, cells)) == [1, 1, 1, 1, 0, 0, 1]
