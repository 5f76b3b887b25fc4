// Models, actions, dashboards and accounts by cost, and one of them with its history and runs.

/** One node's rows, of any teams and tools, as one. It is described by the dearest. */
function mergedNode(rows, view) {
  const total = (name) => sum(rows, `${name}_${view.days}`);
  return {
    ...largestFirst(rows, `usd_${view.days}`)[0],
    teamCount: distinct(
      rows.filter((row) => row[`jobs_${view.days}`] > 0),
      "team",
    ).length,
    folded_count: sum(rows, "folded_count"),
    usd: total("usd"),
    before: total("before"),
    jobs: total("jobs"),
  };
}

function nodesOf(view) {
  const groups = [...groupBy(ofTeam(data.nodes, view), "subject").values()];
  return largestFirst(groups.map((rows) => mergedNode(rows, view)).filter(({ jobs }) => jobs > 0));
}

function kindOf({ tool, kind, materialization }) {
  const kindInWords = kind !== "unknown" && kind?.replaceAll("_", " ");
  return joined(inWords(tool), kindInWords, materialization !== kind && materialization);
}

function nodeColumns(view, { total }) {
  const days = daysOf(view.days);
  const name = (node) =>
    node.subject
      ? stacked(subjectLink(node.subject), kindOf(node))
      : folded(node.folded_count, "node");
  const team = (node) =>
    node.subject && [
      teamLink(node.team),
      node.teamCount > 1 && el("span.muted", ` +${node.teamCount - 1}`),
    ];
  const history = ({ subject, team }) =>
    historyBySubject.has(subject) &&
    sparkline(perDay(ofTeam(historyBySubject.get(subject), view), days), teamColour(team));
  return [
    { label: "Node", value: ({ subject }) => subject && shortName(subject), cell: name },
    !view.team && { ...teamColumn, cell: team },
    { label: "By day", cell: history, wide: true },
    countColumn("Jobs", "jobs", { total }),
    isComparable(view) &&
      moneyColumn("Change", ({ usd, before }) => usd - before, {
        number: change,
        total: false,
        wide: true,
      }),
    moneyColumn("Cost", "usd", { total }),
  ];
}

const notListed = (what, advice) => ({
  title: "Not in this report",
  content: card(
    {},
    empty(
      `This ${what} is not listed here`,
      "See them all with ",
      command(`bq-ledger ${advice}`),
      ".",
    ),
  ),
});

pages.set("nodes", {
  filters: ["team", "days"],
  draw(view) {
    const nodes = nodesOf(view);
    const text = (node) =>
      node.subject
        ? joined(node.subject, node.team, kindOf(node), node.owner, node.description)
        : "";
    return {
      note: `The cost of each model, action and dashboard; other jobs stand under their account. ${periodText(view)}.`,
      content: card(
        {},
        table(nodes, nodeColumns(view, { total: true }), {
          sortBy: "Cost",
          search: { label: "Search nodes and accounts", text },
        }),
        nodes.some(({ subject }) => !subject) &&
          footnote(
            `The report lists ${count(facts.limits.nodes)} nodes, each team's dearest first, and sums the rest in one row.`,
          ),
      ),
    };
  },
});

function historyCard(view) {
  const days = daysOf(view.days);
  const series = seriesBy(
    inView(historyBySubject.get(view.id) ?? [], view),
    "team",
    days,
    teamColour,
  );
  const wasCut =
    !historyBySubject.has(view.id) && sum(nodesBySubject.get(view.id), `usd_${view.days}`) > 0;
  const absent = wasCut
    ? empty(
        "Its days are not in this report",
        `It keeps those of the ${count(facts.limits.histories)} dearest nodes. The rest are in `,
        command("ledger_daily_cost"),
        ".",
      )
    : empty("It cost nothing in this period");
  return card(
    { title: "Daily cost", note: periodText(view), span: 8 },
    series.length
      ? [dailyChart("Daily cost", days, series), series.length > 1 && legend(series)]
      : absent,
  );
}

function nodeRunsCard(view) {
  const from = startOf(view);
  const tasks = data.tasks.filter(
    (task) => task.subject === view.id && runsById.get(task.run_id)?.run_date >= from,
  );
  if (!tasks.length) return null;
  const started = (task) => task.start_time ?? runsById.get(task.run_id).start_time;
  const run = (task) => [
    stacked(runLink(task.run_id, started(task)), runTitle(runsById.get(task.run_id))),
    errorOf(task),
  ];
  return card(
    { title: "Runs", note: "Open one to see its timeline" },
    table(tasks, [{ label: "Started", value: started, cell: run }, ...taskColumns], {
      sortBy: "Started",
      pageSize: 10,
    }),
    (tasksWereCut || runsWereCut) &&
      footnote("Its latest runs and failures. Every run is in ", command("ledger_node_runs"), "."),
  );
}

pages.set("node", {
  under: "nodes",
  filters: ["team", "days"],
  draw(view) {
    const rows = view.id && nodesBySubject.get(view.id);
    if (!rows) return notListed("node", "show nodes");
    const node = { ...mergedNode(rows, view), ...mergedNode(ofTeam(rows, view), view) };
    const findings = data.findings.filter(
      ({ subject }) => subject && [view.id, node.table_name].includes(subject),
    );
    const allJobs = sum(inView(data.usage, view));
    const tableLink = tablesByName.has(node.table_name)
      ? link({ page: "table", id: node.table_name }, breakable(node.table_name))
      : node.table_name;
    return {
      title: shortName(view.id),
      note: kindOf(node),
      content: [
        figures(
          { label: "Cost", value: money(node.usd), note: periodTrend(view, node.usd, node.before) },
          {
            label: "Share of job cost",
            value: percent(node.usd, allJobs),
            note: `of ${money(allJobs)}`,
          },
          {
            label: "Jobs",
            value: count(node.jobs),
            note: `in ${counted(daysOf(view.days).length, "day")}`,
          },
          {
            label: "Cost of a job",
            value: money(node.jobs ? node.usd / node.jobs : null),
            note: "on average",
          },
        ),
        historyCard(view),
        card(
          { title: "About", span: 4 },
          node.description && el("p.prose", node.description),
          properties({
            Team: el(".teams", distinct(rows, "team").map(teamLink)),
            Owner: node.owner,
            Table: tableLink,
            Id: breakable(view.id),
          }),
        ),
        findings.length > 0 && card({ title: "What to fix" }, findingsTable(findings)),
        nodeRunsCard(view),
      ],
    };
  },
});
