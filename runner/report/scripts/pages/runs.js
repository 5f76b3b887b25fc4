// dbt and Dataform runs, and one run as a timeline of its tasks.

const TIMELINE_TASKS = 60;
const runsById = new Map(data.runs.map((run) => [run.run_id, run]));
const runsWereCut = data.runs.length < data.runs[0]?.total_count;
const tasksWereCut = data.tasks.some(({ subject }) => subject === null);

const hasFailed = ({ outcome }) => outcome === "failed";
const runTitle = (run) => joined(inWords(run.tool), run.command, run.environment);
const runLink = (id, time) =>
  el("a.name", { href: address({ page: "run", id }) }, time === null ? id : moment(time));
const errorOf = ({ error_message }) => error_message && el("p.error", error_message);

const taskColumns = [
  { label: "Outcome", value: "outcome", cell: ({ outcome }) => outcome && status(outcome) },
  { label: "Took", value: "seconds", number: duration, wide: true },
  countColumn("Rows", "row_count", { total: false }),
  moneyColumn("Cost", "usd"),
];

/** A run with the sums of some of its tasks. Without results, only its jobs tell how it went. */
function summedRun(run, tasks) {
  const failed = sum(tasks.filter(hasFailed), "folded_count");
  const seen = (tasksByRun.get(run.run_id) ?? []).some(hasFailed) ? "failed" : "no job failed";
  const outcome = run.status === "UNKNOWN" ? seen : run.status.toLowerCase();
  return {
    ...run,
    outcome,
    failed,
    contents: contentsOf(tasks),
    tasks: sum(tasks, "folded_count"),
    usd: sum(tasks),
  };
}

/** The dearest of a run's tasks, to tell it from the runs around it. */
function contentsOf(tasks) {
  const [dearest] = largestFirst(tasks.filter(({ subject }) => subject));
  const others = sum(tasks, "folded_count") - 1;
  return dearest && shortName(dearest.subject) + (others ? ` and ${count(others)} more` : "");
}

function runsOf(view) {
  const from = startOf(view);
  return data.runs
    .filter((run) => run.run_date >= from)
    .map((run) => summedRun(run, ofTeam(tasksByRun.get(run.run_id) ?? [], view)))
    .filter((run) => run.tasks > 0 || !view.team);
}

/** One row for the runs of the period that are not listed, so that the table's total is whole. */
function earlierRuns(view) {
  const days = ofTeam(data.earlier_runs, view).filter((day) => day.run_date >= startOf(view));
  return days.length ? [{ start_time: null, seconds: null, tasks: null, usd: sum(days) }] : [];
}

function describeRun(run) {
  if (!run.run_id) return el("span.muted", "Earlier runs");
  return stacked(
    runLink(run.run_id, run.start_time),
    breakable(joined(runTitle(run), run.contents)),
  );
}

function runCostCard(runs) {
  const byDay = runs.map((run) => ({ ...run, day: run.run_date }));
  const known = distinct(byDay, "day").sort();
  const days = daysBetween(known[0], known.at(-1));
  const others = byDay.filter((run) => !hasFailed(run));
  const series = [
    { name: "Other runs", colour: "series-1", values: perDay(others, days) },
    { name: "Failed runs", colour: "up-fill", values: perDay(byDay.filter(hasFailed), days) },
  ];
  return card(
    { title: "Daily cost of runs", action: legend(series) },
    dailyChart("Daily cost of runs", days, series, { height: 170 }),
  );
}

pages.set("runs", {
  filters: ["team", "days"],
  needsJobs: false,
  draw(view) {
    const runs = runsOf(view);
    if (!runs.length && earlierRuns(view).length)
      return notListed("team's latest run", "show runs");
    if (!runs.length) {
      return {
        content: card(
          {},
          empty(
            "No dbt or Dataform run in this period",
            "A run is known from its jobs, or from artifacts that ",
            command("bq-ledger ingest"),
            " has landed.",
          ),
        ),
      };
    }
    const failed = runs.filter(hasFailed);
    const columns = [
      { label: "Started", value: "start_time", cell: describeRun },
      { label: "Outcome", value: "outcome", cell: (run) => run.outcome && status(run.outcome) },
      countColumn("Tasks", "tasks"),
      countColumn("Failed", "failed", {
        cell: ({ failed }) => (failed ? el("span.up", count(failed)) : el("span.muted", NOTHING)),
      }),
      { label: "Took", value: "seconds", number: duration, wide: true },
      moneyColumn("Cost", "usd"),
    ];
    const text = (run) =>
      !run.run_id
        ? ""
        : joined(
            run.run_id,
            runTitle(run),
            run.contents,
            run.project_name,
            run.user_email,
            run.outcome,
            moment(run.start_time),
          );
    const only = view.only === "failed" ? "failed" : "";
    return {
      note: view.team
        ? "The runs with a task of this team, and the cost of those tasks."
        : "Every dbt and Dataform invocation, with the cost of its jobs.",
      content: [
        figures(
          {
            label: "Runs",
            value: count(runs.length),
            note: `since ${shortDay(runs.map((run) => run.run_date).sort()[0])}`,
          },
          {
            label: "Their cost",
            value: money(sum(runs)),
            note: `${money(sum(runs) / runs.length)} a run`,
          },
          {
            label: "Failed runs",
            value: count(failed.length),
            note: `${percent(failed.length, runs.length)} of runs`,
          },
          {
            label: "Cost of failed runs",
            value: money(sum(failed)),
            note: "with their tasks that succeeded",
          },
        ),
        runCostCard(runs),
        card(
          {},
          table(only ? failed : [...runs, ...earlierRuns(view)], columns, {
            sortBy: "Started",
            search: { label: "Search runs", text },
            tools: segments("only", only, [
              ["", "All"],
              ["failed", "Failed"],
            ]),
          }),
          footnote(
            "A run whose results were not landed is judged by its jobs, which do not show a failed test. ",
            runsWereCut &&
              `The report lists the latest ${count(data.runs.length)} of ${count(data.runs[0].total_count)} runs.`,
          ),
        ),
      ],
    };
  },
});

function timelineCard(tasks) {
  const timed = tasks.filter((task) => task.start_time !== null && task.seconds !== null);
  if (!timed.length) return null;
  const weight = (task) => task.seconds + (task.error_message ? 1e9 : 0);
  const drawn = largestFirst(timed, weight)
    .slice(0, TIMELINE_TASKS)
    .sort((a, b) => a.start_time - b.start_time);
  const span =
    Math.max(...drawn.map((task) => task.start_time + task.seconds * 1000)) - drawn[0].start_time;
  const colour = ({ outcome }) =>
    ({ failed: "up-fill", warned: "warn-fill", cancelled: "warn-fill" })[outcome] ?? "series-1";
  const bars = drawn.map((task) => ({
    label: clipped(shortName(task.subject), isNarrow() ? 18 : 44),
    from: new Date(task.start_time).toISOString(),
    length: Math.max(task.seconds * 1000, span / 300),
    colour: colour(task),
    hover: [
      shortName(task.subject),
      joined(inWords(task.outcome), duration(task.seconds), money(task.usd)),
      task.error_message,
    ].filter(Boolean),
  }));
  const xaxis = {
    type: "date",
    nticks: isNarrow() ? 3 : 9,
    tickformat: span < 600_000 ? "%H:%M:%S" : "%H:%M",
  };
  const all = sum(tasks, "folded_count");
  const which =
    drawn.length < timed.length ? "failed or took longest" : "have a start time in this report";
  const note =
    drawn.length < all ? `Of ${count(all)} tasks, the ${drawn.length} that ${which}` : "In UTC";
  const onPick = (index) => go({ page: "node", id: drawn[index].subject, team: "" });
  return card(
    { title: "Timeline", note },
    barsChart("The run's tasks over time", bars, { xaxis, rowHeight: 22, onPick }),
  );
}

pages.set("run", {
  under: "runs",
  filters: [],
  needsJobs: false,
  draw(view) {
    if (!runsById.has(view.id)) return notListed("run", "show runs");
    const tasks = tasksByRun.get(view.id) ?? [];
    const run = summedRun(runsById.get(view.id), tasks);
    const problems = tasks.filter(({ error_message }) => error_message);
    const name = (task) =>
      task.subject ? subjectLink(task.subject, task.team) : folded(task.folded_count, "task");
    const problem = (task) => [
      el(".finding-head", name(task), status(task.outcome)),
      errorOf(task),
    ];
    const columns = [
      { label: "Task", value: ({ subject }) => subject && shortName(subject), cell: name },
      teamColumn,
      ...taskColumns,
    ];
    return {
      title: `${inWords(run.tool)} run, ${run.start_time === null ? shortDay(run.run_date) : moment(run.start_time)}`,
      note: joined(run.command, run.environment, run.project_name, run.user_email, run.run_id),
      content: [
        figures(
          {
            label: "Outcome",
            value: status(run.outcome),
            note:
              run.status === "UNKNOWN"
                ? "Judged by its jobs"
                : `As ${inWords(run.tool)} reported it`,
          },
          {
            label: "Took",
            value: duration(run.seconds),
            note: run.start_time !== null && `from ${clock(run.start_time)} UTC`,
          },
          { label: "Tasks", value: count(run.tasks), note: `${count(run.failed)} failed` },
          { label: "Cost", value: money(run.usd), note: "of all its jobs" },
        ),
        problems.length > 0 &&
          card(
            { title: "Errors" },
            table(problems, [{ label: "Task", cell: problem }], { pageSize: 5 }),
          ),
        timelineCard(tasks),
        card(
          { title: "Tasks" },
          table(tasks, columns, {
            sortBy: "Cost",
            search: {
              label: "Search tasks",
              text: (task) => joined(task.subject, task.team, task.outcome),
            },
          }),
          tasks.some(({ subject }) => !subject) &&
            footnote(
              "The report keeps each node's latest runs and failures, and sums the other tasks by team. All are in ",
              command("ledger_node_runs"),
              ".",
            ),
        ),
      ],
    };
  },
});
