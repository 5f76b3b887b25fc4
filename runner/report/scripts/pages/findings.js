// What is worth fixing. Cash saved and capacity freed are never added together.

const findingsOf = (view) => largestFirst(ofTeam(data.findings, view));
const savingOf = (findings, type) =>
  sum(findings.filter(({ saving_type }) => saving_type === type));
const savingType = ({ usd, saving_type }) =>
  usd > 0 && (saving_type === "capacity" ? "capacity" : "cash");
const bestFixes = (view) =>
  findingsOf(view)
    .filter(({ subject, saving_type, usd }) => subject && saving_type === "cash" && usd > 0)
    .slice(0, 5);
const noFindings = () =>
  empty("Nothing to fix", "No rule found anything. Most rules need a few weeks of history.");

function savingFigure(view) {
  const findings = findingsOf(view);
  const freed = savingOf(findings, "capacity");
  return {
    label: "Monthly cash to save",
    value: money(savingOf(findings, "cash")),
    note:
      freed > 0
        ? `and ${money(freed)} of capacity`
        : counted(sum(findings, "folded_count"), "finding"),
  };
}

function findingsTable(findings, options) {
  const describe = (finding) =>
    finding.subject === null
      ? folded(finding.folded_count, "finding")
      : el(
          ".finding",
          el(".finding-head", subjectLink(finding.subject), badge(inWords(finding.kind))),
          el("p.evidence", finding.evidence),
          el("p.action", finding.action),
        );
  const saving = (finding) => [
    stacked(finding.usd > 0 ? el("strong", money(finding.usd)) : NOTHING, savingType(finding)),
    finding.usd_alone > finding.usd + 0.5 && el(".sub", `${money(finding.usd_alone)} alone`),
  ];
  const columns = [
    { label: "Finding", value: "kind", cell: describe },
    teamColumn,
    { label: "A month", value: "usd", number: money, cell: saving },
  ];
  return table(findings, columns, { sortBy: "A month", ...options });
}

pages.set("findings", {
  filters: ["team"],
  draw(view) {
    const findings = findingsOf(view);
    if (!findings.length) return { content: card({}, noFindings()) };
    const listed = findings.filter(({ subject }) => subject);
    const kinds = distinct(listed, "kind").sort();
    const kind = kinds.includes(view.kind) ? view.kind : "";
    const text = (finding) =>
      joined(
        finding.subject,
        finding.team,
        finding.kind && inWords(finding.kind),
        finding.evidence,
        finding.action,
      );
    return {
      title: "What to fix",
      note: "Savings are estimates. Where fixes overlap, each shows what it adds to the larger ones.",
      content: [
        figures(
          { ...savingFigure(view), note: "Comes off the bill" },
          {
            label: "Monthly capacity to free",
            value: money(savingOf(findings, "capacity")),
            note: "Cash once a reservation shrinks",
          },
          {
            label: "The five best fixes",
            value: money(sum(bestFixes(view))),
            note: "Cash each month",
          },
          {
            label: "Findings",
            value: count(sum(findings, "folded_count")),
            note: `of ${counted(kinds.length, "kind")}`,
          },
        ),
        card(
          {},
          findingsTable(kind ? listed.filter((finding) => finding.kind === kind) : findings, {
            search: { label: "Search findings", text },
            tools: picker("kind", "Kind", kind, [
              ["", "All kinds"],
              ...kinds.map((name) => [name, inWords(name)]),
            ]),
          }),
        ),
      ],
    };
  },
});
