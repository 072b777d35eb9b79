// How the results came about: the checks against chance, what was left out, and the methods.

function chanceCard() {
  if (!has("pathways")) return null;
  const [title, command] = ["Checked against chance?", () => make("code", "netpathid validate FOLDER")];
  if (!has("controls"))
    return card(
      title,
      "",
      make("p", make("b", "No."), " To run the negative controls on this report's folder: ", command()),
    );
  const what = ({ call }) => (["driver", "finding"].includes(call) ? `${capital(call)}s` : `${capital(call)} pathways`);
  const share = (key, title) => ({ key, title, cell: percent });
  const columns = [
    { title: "Calls", value: what },
    "control trials",
    share("false_call_rate", "With a false call"),
    share("limit", "Limit"),
    "held",
  ];
  const failed = rows("controls", { held: false }).length;
  const verdict = failed
    ? `Yes, and ${outOf(failed, stored("controls").length)} controls did not hold.`
    : "Yes, and every control held.";
  const unchecked = Object.entries({ driver: "Drivers and findings", disrupted: "Pathways" })
    .filter(([call]) => !distinct("controls", "call").includes(call) && (call !== "driver" || has("drivers")))
    .map(([call, name]) => {
      const [why] = rows("validation", { part: call === "driver" ? "drivers" : "controls" });
      return make("p", `${name} were not checked. `, why ? why.text : ["For that, run ", command()]);
    });
  const note =
    "On a control every call is false. It holds unless the share of its trials with a call is clearly above the limit: the false-discovery rate, which for pathways applies to each collection.";
  return card(title, "", make("p", make("b", verdict)), unchecked, listing("controls", {}, columns), remark(note));
}

function validationView() {
  return [
    heading([], "Validation", summary("validation")),
    chanceCard(),
    pictures("controls cancer_genes"),
    further(
      [
        "False calls on the controls",
        "false_calls",
        {},
        "control method call trials false_call_rate mean_false_calls real_calls p_below_05",
      ],
      [
        "Each pathway on the controls",
        "control_pathways",
        {},
        "pathway collection n_disrupted control_disrupted control_common",
      ],
      ["Random gene sets", "decoys", {}, "cohort collection method auc real_calls decoy_calls"],
      [
        "Other settings",
        "stability",
        {},
        "choice setting cohort call rank_correlation calls_before calls_after calls_kept",
      ],
    ),
  ];
}

function auditView({ cohort }) {
  const mine = { cohort: many ? cohort : undefined };
  const [unused, used] = [rows("left_out", mine), groupBy(rows("used", mine), "input")];
  const input = (name) => {
    const causes = [
      ...groupBy(
        unused.filter((own) => own.input === name),
        "cause",
      ),
    ].map(([cause, own]) => [cause, sum(own, "count")]);
    const told = causes
      .sort((a, b) => b[1] - a[1])
      .map(([cause, size]) => make("p.detail", make("b", whole(size)), name ? " left out: " : ": ", `${cause}.`));
    const kept =
      used.has(name) &&
      `${capital(count(sum(used.get(name), "size"), "sample"))} used${told.length ? "" : ", and none left out"}.`;
    return [
      make("dt", name.includes(".") ? name : capital(name.replaceAll("_", " ") || "In single steps")),
      make("dd", kept && make("p", kept), told),
    ];
  };
  const inputs = unique([...used.keys(), ...unused.map((own) => own.input)]);
  const change = (own, index) => {
    const { kind, action } = own[0];
    const listed = rows("audit", { ...mine, kind, action });
    const title = [
      `${capital(kind)}, ${action} `,
      make("small", `${whole(sum(own, "count"))} in all, such as ${listed[0].item}: ${listed[0].reason}`),
    ];
    return folded(`change${index}`, title, () => table(`audit${index}`, listed, "item reason input", "audit"));
  };
  const changes = [...groupBy(rows("audit_counts", mine), (own) => `${own.kind} ${own.action}`)]
    .sort()
    .map(([, own]) => own);
  const names = sum(
    [...new Map(unused.filter((own) => own.input).map((own) => [`${own.cohort} ${own.sample}`, own])).values()],
    "count",
  );
  const shared = many &&
    cohort && [" Files that several cohorts share are on ", link("audit", "", "", "the study's page"), "."];
  return [
    heading(
      [where(cohort)],
      "What was left out",
      names ? `${capital(count(names, "sample was", "samples were"))} left out.` : "Every sample was used.",
      shared,
    ),
    card("", "", inputs.length > 0 && make("dl.also", inputs.map(input))),
    card("Which samples", "", table("left_out", unused, "cohort sample input reason")),
    card(
      "What the run said",
      "",
      table(
        "notes",
        rows("notes", mine).sort((a, b) => b.level.localeCompare(a.level)),
        "level about text",
      ),
    ),
    card(
      "Everything that was dropped, renamed or merged",
      "Long lists are cut; audit.tsv has them whole.",
      changes.map(change),
    ),
  ];
}

function methodsView() {
  const { paragraphs, references } = study.methods;
  const prose = make(
    "div.prose",
    paragraphs.map((text) => make("p", text)),
    // The numbers of a list would not be copied with it.
    references.map((text, index) => remark(`[${index + 1}] ${text}`)),
  );
  const pairs = (values) =>
    make(
      "dl.pairs",
      Object.entries(values).map(([name, value]) => [make("dt", name), make("dd", value)]),
    );
  const select = () => getSelection().selectAllChildren(prose);
  return [
    heading([], "Methods", "Written from this study's own counts and settings, for you to adapt."),
    card("", "", make("div.tools", make("button", { onclick: select }, "Select the text")), prose),
    card(
      "",
      "",
      folded("settings", "All settings", () =>
        [...study.settings, ["versions", study.versions]].map(([name, values]) => [
          make("h3", capital(name)),
          pairs(values),
        ]),
      ),
      folded("inputs", "Input files and their SHA-256", () => pairs(study.inputs)),
    ),
    make(
      "p.muted",
      "Beside this page in the results folder: every table as TSV, figures for print in figures/, and files for other programs in exports/.",
    ),
  ];
}
