// The frame around a picture, whether Python drew it or the page does.

const HEADING = 13;
// A picture's own heading names its cohort and subject, as the view around it already does.
const TITLES = {
  oncoplot: "Who is altered",
  lollipop: "Where it is mutated",
  finding_network: "In the network",
  network: "In the network",
  module: "As a network",
  outcome_curves: "Survival",
};

/** The stored pictures of these kinds that belong to a cohort or, without one, to the whole study. */
function pictures(kinds, cohort = "", subject) {
  const listed = partOf(cohort).pictures;
  const fitting = (kind) =>
    listed.filter((own) => own.kind === kind && (subject === undefined || own.subject === subject));
  const read = async (own) => {
    const innerHTML = await unpack(`${partNumber(cohort)}/picture/${listed.indexOf(own)}`).text();
    // svg.py has escaped every name, and this parser is the quicker one.
    return { svg: Object.assign(make("div"), { innerHTML }).firstElementChild, names: own.names };
  };
  return kinds
    .split(" ")
    .flatMap(fitting)
    .map((own) => figure(own.kind, own.name, () => read(own), cohort));
}

/** `draw` is given the width in points that the frame has room for. It gives the `svg`, and where its `names` end. */
function figure(kind, name, draw, cohort = "") {
  const [frame, title, tools] = [make("div.frame"), make("h2", TITLES[kind]), make("div.tools")];
  pending.push(async () => {
    const { svg, names } = await draw(Math.max(252, Math.min(518, frame.clientWidth / 1.4)));
    const [file, { width, height }] = [svg.cloneNode(true), svg.viewBox.baseVal];
    const label = svg.getAttribute("aria-label").replace(new RegExp(`^${literal(cohort)}:? `), "");
    title.textContent ||= capital(label);
    svg.setAttribute("viewBox", `0 0 ${width} ${height - HEADING}`);
    svg.removeAttribute("height");
    frame.style.setProperty("--points", width);
    frame.replaceChildren(make("div.sheet", enliven(svg)));
    const enlarge = () => {
      const large = frame.classList.toggle("large");
      button.setAttribute("aria-pressed", large);
      if (large && names) frame.firstChild.prepend(pinnedNames(svg, names, frame.clientWidth));
      else frame.querySelector(".names")?.remove();
    };
    const keep = () =>
      save(`${name.replace(/[^\p{L}\p{N}.-]+/gu, "_")}.svg`, new XMLSerializer().serializeToString(file));
    const button = make("button", { onclick: enlarge, "aria-pressed": "false" }, "Enlarge");
    tools.append(button, make("button", { onclick: keep }, "Save SVG"));
    // A map is read cell by cell.
    if (kind.endsWith("map") && frame.clientWidth < 1.3 * width) enlarge();
  });
  return make("section.figure", make("div.top", title, tools), frame, remark(study.looks.captions[kind]));
}

/** A copy of the rows' names, which stays in sight as the picture scrolls. Long ones keep their ends. */
function pinnedNames(svg, names, room) {
  const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
  const labels = [...svg.querySelectorAll("a:has(text)")].filter(
    (own) => own.getBBox().x + own.getBBox().width <= names,
  );
  const levels = labels.map((own) => own.getBBox().y);
  const [y, copy] = [Math.min(...levels) - 2, svg.cloneNode()];
  if (labels.length)
    copy.append(shape("rect", { y, width: names, height: Math.max(...levels) + 10 - y, fill: "#fff" }));
  copy.append(...labels.map((own) => own.cloneNode(true)));
  for (const own of copy.querySelectorAll("a")) own.setAttribute("tabindex", -1);
  const style = `--width: ${names * scale}px; left: ${Math.min(0, 0.42 * room - names * scale)}px`;
  return make("div.names", { style, "aria-hidden": "true" }, copy);
}

/** A picture whose links are one stop for Tab. The arrow keys move among them. */
function enliven(svg) {
  svg.setAttribute("role", "group");
  svg.querySelectorAll("a:not([tabindex])").forEach((own, index) => own.setAttribute("tabindex", index ? -1 : 0));
  svg.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const links = [...svg.querySelectorAll("a")];
    links.at((links.indexOf(event.target) + step) % links.length).focus();
  };
  for (const type of ["pointerover", "focusin"]) svg.addEventListener(type, showTip);
  for (const type of ["pointerleave", "focusout"]) svg.addEventListener(type, hideTip);
  return svg;
}

const tip = document.getElementById("tip");
const hideTip = () => (tip.hidden = true);

/** A mark's title, at once. It becomes a label, or the browser would show it again a second later. */
function showTip({ target, currentTarget, clientX, clientY }) {
  hideTip();
  for (let mark = target; mark !== currentTarget; mark = mark.parentNode) {
    const title = mark.querySelector(mark.matches("a") ? "title" : ":scope > title");
    if (title) (title.closest("a") ?? mark).setAttribute("aria-label", title.textContent);
    title?.remove();
    if (!mark.hasAttribute("aria-label")) continue;
    [tip.textContent, tip.hidden] = [mark.getAttribute("aria-label"), false];
    const box = mark.getBoundingClientRect();
    tip.style.left = `${Math.max(4, Math.min((clientX ?? box.x) + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.min((clientY ?? box.bottom) + 14, innerHeight - tip.offsetHeight - 4)}px`;
    return;
  }
}
