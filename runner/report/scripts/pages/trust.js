// How far the figures can be trusted: what was read and priced, and how they compare with the bill.

const DIFFERENCES = [
  ["free_tier", "Free tier", "Usage that Google does not charge for"],
  ["credits", "Credits", "Promotions and discounts"],
  ["other_sku", "Other charges", "Such as streaming, which the ledger does not estimate"],
  ["hidden_bytes", "Hidden bytes", "Jobs under row-level security"],
  ["not_read", "Not read", "Projects, regions or reservations that the ledger lacks"],
  ["unexplained", "Unexplained", "What the causes above leave"],
];

function billCards(rows) {
  if (!rows.length) {
    const advice =
      "Add the Cloud Billing export to set the ledger against what Google charged. Until then, every figure is an estimate at the ledger's prices.";
    return card({ title: "Against Google's bill" }, empty("Not compared with the bill", advice));
  }
  const days = distinct(rows, "day").sort();
  const series = [
    { name: "Ledger", colour: "series-1", values: perDay(rows, days, "ledger") },
    { name: "Google", colour: "series-rest", values: perDay(rows, days, "google") },
  ];
  const total = (title, key) => ({
    title: el("strong", title),
    value: el("strong", cents(sum(rows, key))),
  });
  const causes = DIFFERENCES.map(([key, title, note]) => ({
    title: el("span", { title: note }, title),
    value: cents(sum(rows, key)),
  }));
  const note = rows.some((row) => row.is_provisional)
    ? "Google may still add to the latest days"
    : "By day of usage";
  return [
    card(
      { title: "Against Google's bill", note, action: legend(series), span: 8 },
      dailyChart("The ledger and the bill", days, series, { barmode: "group", height: 290 }),
    ),
    card(
      { title: "The difference", span: 4 },
      list([total("Ledger", "ledger"), ...causes, total("Google", "google")]),
    ),
  ];
}

function coverageCard(view) {
  const of = (name) => `${name}_${view.days}`;
  const name = (place) => [
    place.subject ? el("span.name", place.subject) : folded(place.folded_count, "project"),
    place.unread_sources && el("p.error", place.unread_sources),
  ];
  const columns = [
    { label: "Project", value: "subject", cell: name },
    countColumn("Days not read", of("unread"), { wide: false }),
    countColumn("Jobs", of("jobs")),
    countColumn("Unpriced", of("unpriced")),
    countColumn("Estimated", of("estimated")),
    countColumn("Unfinished", of("unfinished")),
    moneyColumn("Job cost", of("usd")),
  ];
  const note = "A day not read is one of which the ledger knows nothing. It may have had no jobs.";
  return card({ title: "Coverage", note }, table(data.coverage, columns, { sortBy: "Job cost" }));
}

pages.set("trust", {
  filters: ["days"],
  draw(view) {
    const total = (name) => sum(data.coverage, `${name}_${view.days}`);
    const bill = inPeriod(data.reconciliation, view);
    const unsettled = total("unpriced") + total("estimated") + total("unfinished");
    const gaps = data.coverage.filter((place) => place.unread_sources).length;
    return {
      title: "How far to trust it",
      note: `All teams, ${periodText(view)}`,
      content: [
        figures(
          {
            label: "Unexplained on the bill",
            value: bill.length ? money(sum(bill, "unexplained")) : NOTHING,
            note: bill.length
              ? `${percent(sum(bill, "unexplained"), sum(bill, "google"))} of ${money(sum(bill, "google"))}`
              : "No billing export",
          },
          {
            label: "Jobs with a settled price",
            value: percent(total("jobs") - unsettled, total("jobs")),
            note: `${count(unsettled)} of ${count(total("jobs"))} have none`,
          },
          ownedFigure({ ...view, team: "" }),
          {
            label: "Days not read",
            value: count(total("unread")),
            note: gaps
              ? el("span.up", `A source failed in ${counted(gaps, "project")}`)
              : "counted for each project",
          },
        ),
        billCards(bill),
        coverageCard(view),
      ],
    };
  },
});
