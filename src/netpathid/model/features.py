"""What contrasts and outcomes test: genes, findings, alleles and arms, each as a status by patient."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from netpathid.model.alterations import Alterations
from netpathid.model.arrays import Floats
from netpathid.model.labels import among

Feature = tuple[str, str]
"""Its kind (`gene`, `finding`, `variant` or `arm`) and its name."""

# An allele needs this many patients. One that is nearly all of its gene would only repeat it.
_FEWEST_CARRIERS, _NEARLY_ALL = 10, 0.9


@dataclass(frozen=True, eq=False)
class Features:
    """A cohort's features. A status is 1, 0 or NaN for each of the patients of `alterations`.

    Attributes
    ----------
    genes
        The genes of each gene or finding that is worth a test.
    arm_calls
        Arms by patients: 1 if gained, -1 if lost, else 0 or NaN.
    recurrent
        `arm direction` of the significant arms.
    """

    alterations: Alterations
    genes: Mapping[Feature, Sequence[str]]
    arm_calls: pd.DataFrame
    recurrent: pd.DataFrame

    @cached_property
    def alleles(self) -> dict[Feature, Floats]:
        """The hot spots' alleles that enough patients have, among all who were sequenced in their gene."""
        events, found = self.alterations.events, {}
        events = events[events["kind"] == "mutation"]
        totals, rows = events["gene"].value_counts(), events.assign(variant=events["variant"].str.split(","))
        rows = rows.explode("variant").query("variant != ''")
        # A row's evidence is that of its most severe variant, and a patient may have the allele beside that.
        hot = rows["evidence"].str.startswith("hot spot").groupby([rows["gene"], rows["variant"]])
        rows = rows[hot.transform("any").to_numpy(bool)]
        for (gene, variant), patients in rows.groupby(["gene", "variant"])["patient"].unique().items():
            if _FEWEST_CARRIERS <= len(patients) < _NEARLY_ALL * totals[gene]:
                sequenced = self.alterations.stack([(gene, "mutation")])[1][0]
                status = np.where(sequenced, among(self.alterations.patients, patients), np.nan)
                found["variant", f"{gene} {variant}"] = status
        return found

    def arm_table(self) -> pd.DataFrame:
        """The rows of `arm_calls.tsv`."""
        arms = self.arm_calls.reindex(self.recurrent["arm"].unique())
        calls = arms.to_numpy(float).T
        patient, arm = np.nonzero(~np.isnan(calls))
        call = pd.Categorical.from_codes(calls[patient, arm].astype(int) + 1, ["loss", "none", "gain"])
        return pd.DataFrame({"arm": arms.index[arm], "patient": arms.columns[patient], "call": call})

    @cached_property
    def arms(self) -> dict[Feature, tuple[Floats, pd.Series]]:
        """Each recurrent arm's status, and each patient's aneuploidy: their share of other changed arms."""
        calls, found = self.arm_calls.reindex(columns=self.alterations.patients), {}
        for arm, direction in self.recurrent[["arm", "direction"]].to_numpy():
            others, own = calls[calls.index.str[:-1] != arm[:-1]], calls.loc[arm]
            status = (own == (1 if direction == "gain" else -1)).where(own.notna())
            found["arm", f"{arm} {direction}"] = status.to_numpy(float), others.abs().mean()
        return found
