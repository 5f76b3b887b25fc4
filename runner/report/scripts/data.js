// The data that packing.py wrote, as arrays of rows, and the ways to slice and sum it.

const packed = JSON.parse(document.getElementById("data").textContent);
const facts = packed.facts;
const DAY_MS = 86_400_000;
const OTHER_TEAMS = "other teams";
const LINES = ["on_demand", "capacity_used", "capacity_idle", "storage"];

function unpackColumn({ steps, since, values }) {
  let place = 0;
  if (steps) return steps.map((step) => packed.texts[(place += step)]);
  if (since === undefined) return values;
  return values.map((seconds) => (seconds === null ? null : (since + seconds) * 1000));
}

function unpackTable(table) {
  const rows = [];
  for (const [name, column] of Object.entries(table)) {
    unpackColumn(column).forEach((value, index) => {
      (rows[index] ??= {})[name] = name === "team" ? (value ?? OTHER_TEAMS) : value;
    });
  }
  return rows;
}

const data = Object.fromEntries(
  Object.entries(packed.tables).map(([name, table]) => [name, unpackTable(table)]),
);

// Rows are read by a column's name or by a function.
const getter = (key) => (typeof key === "function" ? key : (row) => row[key]);

function sum(rows, key = "usd") {
  const get = getter(key);
  return rows.reduce((total, row) => total + (get(row) ?? 0), 0);
}

function groupBy(rows, key) {
  const get = getter(key);
  const groups = new Map();
  for (const row of rows) {
    const name = get(row);
    if (groups.has(name)) groups.get(name).push(row);
    else groups.set(name, [row]);
  }
  return groups;
}

function largestFirst(rows, key = "usd") {
  const get = getter(key);
  return [...rows].sort((a, b) => get(b) - get(a));
}

/** One {name, usd, rows} for each value of the key, dearest first. */
function totalsBy(rows, key, amount = "usd") {
  const groups = [...groupBy(rows, key)];
  return largestFirst(groups.map(([name, rows]) => ({ name, rows, usd: sum(rows, amount) })));
}

const distinct = (rows, key) => [...groupBy(rows, key).keys()];
const isoDay = (time) => new Date(time).toISOString().slice(0, 10);
const addDays = (day, count) => isoDay(Date.parse(day) + count * DAY_MS);

function daysBetween(first, last) {
  const length = (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  return Array.from({ length }, (_, index) => addDays(first, index));
}

const startOf = (view) => addDays(facts.last_day, 1 - view.days);

/** The days of a period that the ledger covers. `back` counts periods into the past. */
function daysOf(count, back = 0) {
  const last = addDays(facts.last_day, -count * back);
  return daysBetween(addDays(last, 1 - count), last).filter((day) => day >= facts.first_day);
}

/** A period is compared only with an earlier one whose jobs the ledger has from its start. */
const isComparable = (view) => facts.first_job_day <= addDays(facts.last_day, 1 - 2 * view.days);

function inPeriod(rows, view, back = 0) {
  const days = new Set(daysOf(view.days, back));
  return rows.filter((row) => days.has(row.day));
}

const ofTeam = (rows, view) => (view.team ? rows.filter((row) => row.team === view.team) : rows);
const inView = (rows, view) => inPeriod(ofTeam(rows, view), view);

function perDay(rows, days, amount = "usd") {
  const byDay = groupBy(rows, "day");
  return days.map((day) => sum(byDay.get(day) ?? [], amount));
}

const teams = distinct(
  [...totalsBy(data.spend, "team").map(({ rows }) => rows[0]), ...data.nodes, ...data.tables],
  "team",
);
const nodesBySubject = groupBy(data.nodes, "subject");
const historyBySubject = groupBy(data.history, "subject");
const tasksByRun = groupBy(data.tasks, "run_id");
const tablesByName = groupBy(data.tables, "table_name");
