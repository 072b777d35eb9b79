"""Follow a report's links, and compare each count with the one that its link leads to."""

import re
from collections import Counter
from urllib.parse import parse_qsl, unquote
from zlib import crc32

from netpathid.report.wording import percent
from tests.report.page.reader import GO

# Each view with everything unfolded, and every row of its tables.
VISIT = f"""async (hashes) => {{
  const [go, main, views] = [{GO}, document.querySelector("main"), []];
  for (const hash of hashes) {{
    await go(hash);
    for (const fold of main.querySelectorAll("details")) fold.fill();
    dispatchEvent(new Event("beforeprint"));
    const described = (link) => [
      link.getAttribute("href"),
      link.querySelector("text")?.textContent ?? (link.matches("svg a") ? "" : link.textContent),
      link.title ?? link.querySelector("title")?.textContent ?? "",
    ];
    const [kind, answer] = [".kind", ".answer"].map((own) => main.querySelector(own)?.textContent ?? "");
    const links = [...document.querySelectorAll("a[href]")].map(described);
    const sloppy = /undefined|NaN|\\[object|null%/.test(main.textContent);
    views.push({{ kind, answer, sloppy, links, lead: main.querySelector(".lead").textContent }});
    dispatchEvent(new Event("afterprint"));
  }}
  return views;
}}"""


def _plain(address):
    """Python and the page escape an address differently."""
    path, _, query = address.partition("?")
    return unquote(path).rstrip("/"), frozenset(parse_qsl(query))


def _numbers(pattern, text):
    found = re.search(pattern, text)
    return found and [int(number.replace(",", "")) for number in found.groups()]


def _differs(address, label, tip, view):
    """Whether a link gives a count that its view does not; None if it gives none."""
    given = _numbers(r"([\d,]+) of ([\d,]+)", view["answer"])
    if everyone := _numbers(r"^([\d,]+) patient", view["answer"]):
        given = everyone * 2
    if none := _numbers(r"No change was seen in the ([\d,]+)", view["answer"]):
        given = [0, *none]
    if z := re.search(r"z = -?[\d.]+", tip):
        return z[0] not in view["lead"] and z[0] != "z = nan"
    is_question = address.startswith("#ask")
    if claimed := _numbers(r"([\d,]+) of ([\d,]+) patient", tip if is_question or " in " in tip else ""):
        if claimed != given:
            return True
        if not is_question:
            return False
    if not is_question:
        return None
    if share := re.search(r"[\d.]+%", label):
        return not given or share[0] != percent(given[0] / given[1])
    if size := _numbers(r"(?:^|\()([\d,]+)(?:$| tumour| patient| for )", label):
        return not given or size[0] != given[0]
    return False if claimed else None


def _sample(addresses, most):
    """All of them, or the `most` of each kind of view and ten times as many answers."""
    kinds, chosen = Counter(), []
    for address in sorted(addresses, key=lambda own: crc32(own.encode())):
        kinds[kind := re.match(r"#\w*", address)[0]] += 1
        if not most or kinds[kind] <= most * (10 if kind == "#ask" else 1):
            chosen.append(address)
    return chosen


def follow_links(reader, most=None):
    """The faults, and the numbers of views and of counts that were checked.

    With `most`, only a sample of the views within three clicks is opened.
    Answers link to narrower questions without end, so only those that the front page links to lead on.
    """
    views, links, waiting, leading, turn = {}, {}, ["#"], ["#"], 0
    while waiting:
        for first in range(0, len(waiting), 200):
            some = waiting[first : first + 200]
            views.update(zip(map(_plain, some), reader.page.evaluate(VISIT, some), strict=True))
        links |= {tuple(link): address for address in leading for link in views[_plain(address)]["links"]}
        new = {_plain(address): address for address, *_ in links if _plain(address) not in views}
        waiting, turn = _sample(new.values(), most) * (not most or turn < 3), turn + 1
        leading = [own for own in waiting if not own.startswith("#ask/") or turn == 1]
    faults = [
        (key, view["lead"])
        for key, view in views.items()
        if view["kind"].startswith("Not ") or view["sloppy"]
    ]
    verdicts = {link: _differs(*link, views[_plain(link[0])]) for link in links if _plain(link[0]) in views}
    faults += [(links[link], link, views[_plain(link[0])]["answer"]) for link, own in verdicts.items() if own]
    return faults, len(views), sum(own is not None for own in verdicts.values())
