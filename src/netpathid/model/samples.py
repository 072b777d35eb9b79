"""The one place where samples are matched: to their patients, across files, and to lists of samples."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, filterfalse
from typing import NamedTuple

from netpathid.model.errors import InputError

GDC_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# TCGA's and TARGET's barcodes: the patient, then a sample code, a vial, and the aliquot's further parts.
_BARCODE = re.compile(r"((?:TCGA-\w\w-\w{4})|(?:TARGET-\d\d-\w{6}))(?:-(\d\d)((?:[A-Z](?:-.*)?|-.*)?))?")
_NORMAL_CODES, _CONTROL_CODES = range(10, 20), range(20, 30)
_PUNCTUATION = re.compile(r"[\W_]")
# R puts an X before a name that starts with a digit.
_R_PREFIX = re.compile(r"^X(?=\d)")

# The words by which sample names tell a tumour from its normal, as P01_T and P01_N do.
_TUMOUR_WORDS = "T|TU|TUM|TUMOU?R|PRIMARY|CA|CANCER|MET"
_NORMAL_WORDS = (
    "N|NL|NOR|NORM|NORMAL|NAT|ADJ|ADJACENT|B|BL|BC|BLOOD|BUFFY|PB|PBL|PBMC|WBC|GL|GERMLINE|CTRL|CONTROL"
)
_ROLE = re.compile(
    rf"(?<![A-Z])(?:({_TUMOUR_WORDS})|{_NORMAL_WORDS})(?![A-Z])|(?<=[A-Z]{{2}})(?:(TUMOU?R)|NORMAL)"
)
_ANY_NORMAL = re.compile(rf"(?<![A-Z])(?:{_NORMAL_WORDS})(?![A-Z])|NORMAL")
_NUMBERED_NORMAL = re.compile(r"NORMAL-?\d+|\d+-?NORMAL")
_TUMOUR_ENDING = re.compile(rf"(.+?)(?:-|(?<=\d))(?:(?:{_TUMOUR_WORDS})-?\d?|VS-.+)")
# A name comes up in many files, and every cohort of a study may match those of one clinical table.
_remembered = lru_cache(2**16)


class Identity(NamedTuple):
    """A sample's patient, and what tells it from the patient's other samples: "" if it names the patient."""

    patient: str
    part: str = ""
    code: int | None = None

    def could_be(self, other: Identity) -> bool:
        """Whether both can name one sample. A barcode may be cut short; other names must be whole."""
        if self == other:
            return True
        shorter, longer = sorted((self.part, other.part), key=len)
        return self.patient == other.patient and (
            not shorter or (self.code is not None and longer.startswith(shorter))
        )


@_remembered
def loose_name(name: str) -> str:
    """A name without what R and spreadsheets change.

    Examples
    --------
    >>> {loose_name(name) for name in ("01-br 7", "X01.BR.7")}, loose_name("007")
    ({'01-BR-7'}, '7')
    """
    name = _R_PREFIX.sub("", _PUNCTUATION.sub("-", unicodedata.normalize("NFC", name).upper()))
    return name.lstrip("0") or name if name.isdecimal() else name


def named_normals(names: Iterable[str]) -> set[str]:
    """The names that differ from a tumour's only in saying that they are normal, and others written so.

    Examples
    --------
    >>> sorted(named_normals(["P1_T", "P1_N", "P2_N", "T07", "N07", "S3", "S3-blood", "S3b"]))
    ['N07', 'P1_N', 'P2_N', 'S3-blood']
    """
    keys = {name: loose_name(name) for name in names if not _read_barcode(name)}
    plain, tumours, forms = set(keys.values()), set(), defaultdict(list)
    for name, key in keys.items():
        for word in _ROLE.finditer(key):
            before, after = key[: word.start()].rstrip("-"), key[word.end() :].lstrip("-")
            # A number after a closing word counts the patient's samples.
            rest = before, "" if re.search(r"\d", before) and after.isdecimal() else after
            if word[1] or word[2]:
                tumours.add(rest)
            # Before a number, two letters such as BC or GL name a cancer.
            elif before or len(word[0]) != 2:
                apart = len(word[0]) > 1 or word[0] in key.split("-")
                forms[word[0], apart, bool(before), bool(rest[1])].append((name, rest))
    normals = {name for name, key in keys.items() if "NORMAL" in key and _NUMBERED_NORMAL.fullmatch(key)}
    for (form, apart, _, _), own in forms.items():
        # S3b beside S3 is more likely a second biopsy than blood.
        paired = {
            name
            for name, rest in own
            if rest in tumours or (form != "B" and not rest[1] and rest[0] in plain)
        }
        usual = 2 * len(paired) >= len(own)
        # Among many codes, two such as A8N and A8T can differ by chance.
        if apart or (usual and len(paired) >= min(3, len(keys) / 8)):
            normals |= {name for name, _ in own} if usual else paired
    return normals


class Samples:
    """Knows the patient of every sample in a cohort's files.

    Parameters
    ----------
    files
        Each file's sample names. A patient is spelled as in the first file that has them.
    patients
        The patient of samples that are not barcodes. Any other sample is a patient of its own.
    tumours
        The user's list of samples, which outranks what other files suggest of their names.

    Examples
    --------
    >>> names = ["TCGA-02-0001-10A", "tcga.02.0001.01c"]
    >>> Samples([names]).identity(names[1])
    Identity(patient='TCGA-02-0001', part='01C', code=1)
    """

    def __init__(
        self,
        files: Iterable[Collection[str]],
        patients: Mapping[str, str] | None = None,
        tumours: Collection[str] = (),
    ) -> None:
        patients = patients or {}
        files = [*files, set(patients.values()), patients.keys()]
        barcodes = {name: _read_barcode(name) for name in set(chain.from_iterable(files))}
        self._identities = {name: own for name, own in barcodes.items() if own}
        if len(self._identities) < len(barcodes):
            self._identities = _plain_identities(files, patients) | self._identities
        self._files, self._tumours = files, tumours

    @cached_property
    def _normals(self) -> set[str]:
        if not _ANY_NORMAL.search(" ".join(map(loose_name, filterfalse(is_barcode, self._identities)))):
            return set()
        # Only a file's own tumours show its normals: P1_PB may be the leukaemia of another file's P1.
        return set().union(*map(named_normals, self._files)) - (
            {*self._tumours} - named_normals(self._tumours)
        )

    def identity(self, name: str) -> Identity:
        return self._identities[name]

    def patient(self, name: str) -> str:
        return self._identities[name].patient

    def is_patient(self, name: str) -> bool:
        """Whether a name stands for a patient, rather than for one of their samples."""
        return not self._identities[name].part

    def listed(self, names: Iterable[str], entries: Iterable[str]) -> dict[str, list[str]]:
        """For each name that a list holds, by itself or by its patient, the entries: the most exact first."""
        identities, by_patient = self._identities, defaultdict(list)
        for entry in entries:
            by_patient[identities[entry].patient].append(entry)
        found = {}
        for name in names if by_patient else ():
            identity = identities[name]
            fitting = [
                entry
                for entry in by_patient.get(identity.patient, ())
                if identity.could_be(identities[entry])
            ]
            if len(fitting) > 1:
                fitting.sort(key=lambda entry: (-len(identities[entry].part), entry))
            if fitting:
                found[name] = fitting
        return found

    def why_no_tumour(self, name: str) -> str:
        """How its name shows that a sample is a normal or a control; "" for any other."""
        code = self._identities[name].code or 0
        if code in _NORMAL_CODES or code in _CONTROL_CODES:
            return f"{'normal' if code in _NORMAL_CODES else 'control'} sample (code {code})"
        return "normal sample (by its name)" if name in self._normals else ""


def _plain_identities(files: Sequence[Collection[str]], patients: Mapping[str, str]) -> dict[str, Identity]:
    """Each name's identity, were it no barcode."""
    loose = {name: loose_name(name) for name in dict.fromkeys(chain.from_iterable(files))}
    # Names that one file tells apart, such as S-1 and S.1, match only as they are written.
    counts = (Counter(map(loose.__getitem__, names)) for names in files)
    clashing = {key for count in counts for key, times in count.items() if times > 1}
    keys = {name: f"={name}" if key in clashing else key for name, key in loose.items()}
    spelling: dict[str, str] = {}
    for name, key in keys.items():
        spelling.setdefault(key, name)
    owners = {keys[sample]: spelling[keys[patient]] for sample, patient in patients.items()}
    owners = {key: spelling[stem] for key, stem in _named_after_patients(files, keys)} | owners
    return {
        name: Identity(owners.get(key, spelling[key]), key if key in owners else "")
        for name, key in keys.items()
    }


def _named_after_patients(
    files: Iterable[Collection[str]], keys: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Samples such as P01_T, each with its patient where only other files have a P01."""
    everyone = set(keys.values())
    named = {
        match[0]: match[1]
        for match in map(_TUMOUR_ENDING.fullmatch, everyone)
        if match and match[1] in everyone
    }
    for names in files if named else ():
        own = {keys[name] for name in names}
        yield from ((key, named[key]) for key in own & named.keys() if named[key] not in own)


def is_barcode(name: str) -> bool:
    return _read_barcode(name) is not None


@_remembered
def _read_barcode(name: str) -> Identity | None:
    """A barcode's identity. Of a tumour and its normal in one name, as the GDC writes pairs, the tumour's."""
    if "TCGA" not in name.upper() and "TARGET" not in name.upper():
        return None
    found = (_BARCODE.fullmatch(_PUNCTUATION.sub("-", part.strip().upper())) for part in name.split(";"))
    identities = [
        Identity(match[1], match[2] + match[3], int(match[2])) if match[2] else Identity(match[1])
        for match in found
        if match
    ]
    return min(identities, key=lambda identity: identity.code in _NORMAL_CODES, default=None)


def require_overlap(patients: Mapping[str, Mapping[str, str]]) -> None:
    """Refuse files that fall into groups with no patient in common.

    Parameters
    ----------
    patients
        For each file, a sample name for each of its patients.
    """
    apart = dict(patients)
    first = next(iter(apart), None)
    if first is None:
        return
    reached = set(apart.pop(first))
    while joining := [file for file, own in apart.items() if not reached.isdisjoint(own)]:
        reached.update(*(apart.pop(file) for file in joining))
    for file, own in apart.items():
        raise InputError(
            f"none of its samples, such as {min(own.values())!r}, matches one in {first}, such as "
            f"{min(patients[first].values())!r}",
            file,
            remedy="Use the same names in both, or give a table of sample and patient with --patients.",
        )
