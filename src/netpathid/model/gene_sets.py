"""A collection of gene sets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

CORE = "core"
"""The collection of known cancer pathways."""


@dataclass(frozen=True, eq=False)
class GeneSets:
    """Sets in sorted order of name, each with its distinct genes in sorted order."""

    name: str
    members: Mapping[str, tuple[str, ...]]

    @cached_property
    def genes(self) -> frozenset[str]:
        """Those in any set."""
        return frozenset().union(*self.members.values())
