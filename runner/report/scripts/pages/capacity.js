// What is paid for besides jobs: reserved slots, used or idle, and storage.

function slotsCard(view, used, idle) {
  const days = daysOf(view.days);
  if (!used.length && !idle.length) {
    return card(
      { title: "Reserved slots" },
      empty(
        "No reservation in this period",
        "Work on demand pays for bytes, so it has no idle slots.",
      ),
    );
  }
  const series = [
    { name: "Used", colour: "series-1", values: perDay(used, days) },
    { name: "Idle", colour: "warn-fill", values: perDay(idle, days) },
  ];
  const note = "Idle slots are charged to teams in proportion to their use";
  return card(
    { title: "Reserved slots", note, action: legend(series) },
    dailyChart("Used and idle slots", days, series),
  );
}

function reservationsCard(view) {
  const reservations = totalsBy(inPeriod(data.capacity, view), "subject", "billed").map(
    ({ name, usd, rows }) => ({
      name,
      usd,
      used: sum(rows, "used"),
      idle: sum(rows, "idle"),
    }),
  );
  const busy = ({ used, idle }) => used / (used + idle) || 0;
  const columns = [
    {
      label: "Reservation",
      value: "name",
      cell: ({ name }) => (name ? el("span.name", breakable(name)) : "All others"),
    },
    {
      label: "In use",
      value: busy,
      cell: (row) => el(".gauge", meter(busy(row)), percent(busy(row), 1)),
      wide: true,
    },
    moneyColumn("Used", "used", { wide: true }),
    moneyColumn("Idle", "idle"),
    moneyColumn("Billed", "usd"),
  ];
  const note = "Of all teams. One that borrows slots uses more than it is billed.";
  return (
    reservations.length > 0 &&
    card({ title: "Reservations", note }, table(reservations, columns, { sortBy: "Billed" }))
  );
}

function storageCard(view) {
  const amount = `usd_${view.days}`;
  const datasets = ofTeam(data.storage, view).filter((row) => row[amount] > 0);
  if (!datasets.length) {
    return card(
      { title: "Storage" },
      empty(
        "No storage in this period",
        command("bq-ledger doctor"),
        " tells whether the storage views can be read.",
      ),
    );
  }
  const name = (row) =>
    row.subject ? el("span.name", breakable(row.subject)) : folded(row.folded_count, "dataset");
  const columns = [
    { label: "Dataset", value: "subject", cell: name },
    teamColumn,
    moneyColumn("Cost", amount),
  ];
  return card({ title: "Storage" }, table(datasets, columns, { sortBy: "Cost", pageSize: 10 }));
}

pages.set("capacity", {
  filters: ["team", "days"],
  draw(view) {
    const spend = inView(data.spend, view);
    const [onDemand, used, idle, storage] = LINES.map((line) =>
      spend.filter((row) => row.line === line),
    );
    const figure = (label, rows) => ({
      label,
      value: money(sum(rows)),
      note: `${percent(sum(rows), sum(spend))} of spend`,
    });
    return {
      title: "Capacity and storage",
      note: periodText(view),
      content: [
        figures(
          figure("On demand", onDemand),
          figure("Slots used", used),
          figure("Idle slots", idle),
          figure("Storage", storage),
        ),
        slotsCard(view, used, idle),
        reservationsCard(view),
        storageCard(view),
      ],
    };
  },
});
