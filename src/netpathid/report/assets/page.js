// The address decides what is shown: `#view/name?cohort=...`, and the state of each table.

const main = document.querySelector("main");
const [navigation, search, menu] = ["views", "search", "menu"].map((id) => document.getElementById(id));
/** The view on screen; the pictures that it has yet to draw; and its tables. */
let [here, pending, grids, printing] = [{}, [], [], false];

const VIEWS = {
  "": overview,
  cohort: overview,
  finding: findingView,
  gene: geneView,
  pathway: pathwayView,
  module: moduleView,
  patient: patientView,
  search: searchView,
  ...Object.fromEntries(TABS.map(({ view, show }) => [view, show])),
};

/** Open what a view needs besides the study's tables and its own cohort's. */
async function gather(turn) {
  const { view, name, cohort } = turn;
  if (cohort) await load([cohort]);
  if (view === "ask") turn.asked = await understand(name, cohort);
  if (view === "gene" && wordOf(name)) await prepare([geneTerm(wordOf(name).name)], geneScope(cohort));
  if (view === "compare" && many) await load(comparedPair(turn));
  if (view === "search") await prepareSearch(name, cohort);
  if (view === "patient" && !cohort) await load(cohorts, ["samples"]).then(() => load(given([cohortHolding(name)])));
}

function readAddress() {
  const [, view, path = "", query] = location.hash.match(/^#?([^/?]*)(?:\/([^?]*))?\??(.*)$/s);
  const settings = new URLSearchParams(query);
  // This decoding, unlike decodeURIComponent, accepts an address that was cut short.
  const name = new URLSearchParams(`name=${path.replace(/[+&]/g, encodeURIComponent)}`).get("name");
  const cohort = (view === "cohort" ? name : settings.get("cohort")) || (many ? undefined : cohorts[0]);
  return { view, name, settings, cohort };
}

const setting = (name) => here.settings.get(name) ?? "";

/** Put settings in the address, as a new step of the history or in place of the present one. */
function remember(settings, replace) {
  const [before, after] = [{}, settings].map((own) =>
    address(here.view, here.name, { ...Object.fromEntries(here.settings), ...own }),
  );
  if (before === after) return;
  history[replace ? "replaceState" : "pushState"]({ top: scrollY }, "", after);
  here.settings = readAddress().settings;
}

function chooseCohort(cohort) {
  const keeps = !["", "cohort", "patient", "module", "compare"].includes(here.view);
  const target = keeps
    ? address(here.view, here.name, { cohort, collection: setting("collection") })
    : cohort && address("cohort", cohort);
  location.hash = target;
}

function showNavigation() {
  const cohort = many && cohorts.includes(here.cohort) && here.cohort;
  const parent = { cohort: "", finding: "", gene: "genes", patient: "ask", pathway: "pathways", module: "modules" };
  const tab = (view, title, href) =>
    make("a", { href, "aria-current": (parent[here.view] ?? here.view) === view && "page" }, title);
  const choices = [["", `All ${cohorts.length} cohorts`], ...cohorts.map(cohortChoice)];
  navigation.replaceChildren(
    ...given([
      many && chooser("Cohort", choices, cohort || "", chooseCohort),
      tab("", has("findings") ? "Findings" : "Summary", cohort ? address("cohort", cohort) : "#"),
      TABS.filter((own) => own.needs()).map(({ view, title }) => tab(view, title, address(view, "", { cohort }))),
    ]),
  );
  menu.setAttribute("aria-expanded", false);
}

async function show(event) {
  const [turn, focused] = [(here = readAddress()), document.activeElement.dataset.focus];
  main.setAttribute("aria-busy", true);
  await gather(turn);
  if (turn !== here) return;
  for (const grid of grids) grid.destroy(true);
  [pending, grids] = [[], []];
  const known =
    Object.hasOwn(VIEWS, here.view) &&
    (!here.cohort || [...cohorts, ...distinct("pathway_map", "cohort")].includes(here.cohort));
  main.replaceChildren(...given(known ? VIEWS[here.view](here) : missing("view")));
  showNavigation();
  hideTip();
  document.title = unique(given([main.querySelector("h1").textContent, here.cohort, study.title])).join(" · ");
  // A chooser keeps the focus, so that the arrow keys can go on to the next choice.
  const again = focused && document.querySelector(`[data-focus="${focused}"]`);
  if (event) (again?.offsetParent ? again : main).focus({ preventScroll: true });
  const top = history.state?.top ?? 0;
  await drawPending();
  if (turn !== here) return;
  scrollTo(0, top);
  main.setAttribute("aria-busy", false);
}

const drawPending = () => Promise.all(pending.splice(0).map((draw) => draw()));

/** On paper the findings are unfolded, and a table has all its rows and no pages. */
function setPrinting(on) {
  printing = true;
  for (const fold of main.querySelectorAll(on ? "details:not([open])" : ".unfolded")) {
    if (on && !fold.parentNode.querySelector(".findings, li")) continue;
    fold.fill();
    fold.open = fold.classList.toggle("unfolded", on);
  }
  for (const grid of grids) {
    if (on) grid.shownPage = grid.page();
    grid.page
      .len(on ? -1 : PAGE_LENGTH)
      .page(on ? 0 : (grid.shownPage ?? 0))
      .draw("page");
  }
  printing = on;
}

offerCompletions(search).form.onsubmit = async (event) => {
  event.preventDefault();
  const text = search.value.trim();
  search.value = "";
  if (text) location.hash = await bestMatch(text, here.cohort);
};
menu.onclick = () => menu.setAttribute("aria-expanded", menu.getAttribute("aria-expanded") !== "true");
document.getElementById("skip").onclick = () => main.focus();

await Promise.all([loadLibrary(), load([""])]);
history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("scrollend", () => history.replaceState({ top: scrollY }, ""));
addEventListener("click", ({ target }) => target.closest("a") && history.replaceState({ top: scrollY }, ""));
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
await show();
