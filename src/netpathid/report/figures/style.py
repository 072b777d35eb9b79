"""The figures' sizes, in points, and their colours."""

from netpathid.model.kinds import KINDS

# The widths of one and of two journal columns: 89 and 183 mm.
COLUMN, PAGE = 252.0, 518.0
MARGIN, HEADING = 4.0, 13.0
SMALL, NORMAL, LARGE = 6.0, 7.0, 8.5
FONTS = ("Arial", "Helvetica", "Liberation Sans")

INK, MUTED, RULE, PALE, WHITE, ACCENT = "#1d2330", "#5d6675", "#b4bac5", "#e6e8ed", "#ffffff", "#54399b"
# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
GAIN, LOSS, MUTATION = (KINDS[name].colour for name in ("gain", "loss", "mutation"))
AMBER = "#e69f00"
SERIES = (LOSS, GAIN, MUTATION, "#cc79a7", AMBER, "#56b4e9", INK, "#999999")
# Paul Tol's muted and light colours, for groups of patients beside the alterations' own.
GROUPS: tuple[str, ...]
GROUPS = "#882255", "#ddcc77", "#88ccee", "#332288", "#44aa99", "#cc6677", "#999933", "#aa4499", "#117733"
GROUPS += "#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#aaaa00", "#555555"


SYMBOLS = {"gain": "up", "up": "up", "loss": "down", "down": "down", "mutation": "dot"}
"""Any other kind is a square."""


def colour_of(kind: str) -> str:
    """Of a kind of alteration, or of the direction of a gene's score."""
    return {"up": GAIN, "down": LOSS}.get(kind) or KINDS.get(kind, KINDS["altered"]).colour


def paler(colour: str) -> str:
    """For a change of unknown significance."""
    return "#" + bytes(round(255 - 0.4 * (255 - part)) for part in bytes.fromhex(colour[1:])).hex()


def series(number: int) -> str:
    """The colour of one of several groups."""
    return SERIES[number % len(SERIES)]
