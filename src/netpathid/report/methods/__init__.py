"""A methods text with this study's own counts, settings and citations."""

from __future__ import annotations

from dataclasses import dataclass, field

from netpathid.reference.builtin import load_credits

_PAPERS = {
    "netpathid": "Hwang TH et al. Large-scale integrative network-based analysis identifies common pathways"
    " disrupted by copy number alterations across cancers. BMC Genomics 14:440 (2013).",
    "modules": "Wu H et al. Network-based method for detecting dysregulated pathways in glioblastoma cancer."
    " IET Systems Biology 12:39-44 (2018).",
    "gistic": "Mermel CH et al. GISTIC2.0 facilitates sensitive and confident localization of the targets of"
    " focal somatic copy-number alteration in human cancers. Genome Biology 12:R41 (2011).",
}


@dataclass
class Methods:
    """Paragraphs, and the references that their numbers point to."""

    paragraphs: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    def cite(self, key: str) -> str:
        """The number of a paper or built-in reference, in brackets."""
        text = _PAPERS.get(key)
        if text is None:
            credit = load_credits().set_index("key").loc[key]
            text = f"{credit['name']}, {credit['version']}. {credit['citation']} ({credit['licence']})."
        if text not in self.references:
            self.references.append(text)
        return f"[{self.references.index(text) + 1}]"
