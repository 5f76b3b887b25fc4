// What each team owes for a month, to the cent, and how it stands against its budget.

const months = distinct([...data.chargeback, ...data.budgets], "month")
  .sort()
  .reverse();
const CHARGEBACK_LINES = [...LINES, "other", "credits", "unexplained"];

function chosenMonth(view) {
  return (
    [view.month, `${facts.last_day.slice(0, 8)}01`].find((month) => months.includes(month)) ??
    months[0]
  );
}

function chargebackCard(rows) {
  const byTeam = totalsBy(rows, "team").map(({ name, usd, rows }) => ({ team: name, usd, rows }));
  const lineColumn = (line) =>
    moneyColumn(inWords(line), (team) => sum(team.rows.filter((row) => row.line === line)), {
      number: cents,
      wide: true,
    });
  const currencyColumn = (currency) =>
    moneyColumn(
      `In ${currency}`,
      (team) =>
        sum(
          team.rows.filter((row) => row.currency === currency),
          "amount",
        ),
      { number: twoDecimals },
    );
  const columns = [
    { ...teamColumn, wide: false },
    ...CHARGEBACK_LINES.filter((line) => rows.some((row) => row.line === line)).map(lineColumn),
    moneyColumn("Amount", "usd", { number: (usd) => el("strong", cents(usd)) }),
    ...distinct(rows, "currency")
      .filter((currency) => currency !== "USD")
      .map(currencyColumn),
  ];
  const note =
    rows[0].basis === "invoice"
      ? "All teams sum to BigQuery's part of the invoice"
      : "The ledger's estimate: the Cloud Billing export does not have this month";
  const action = rows.some((row) => row.is_provisional) && badge("Provisional", "warn");
  return card({ title: "By team", note, action }, table(byTeam, columns, { sortBy: "Amount" }));
}

function budgetsCard(budgets) {
  if (!budgets.length) {
    return card(
      { title: "Budgets" },
      empty(
        "No budget for this month",
        "Give a team ",
        command("monthly_budget_usd"),
        " in the settings.",
      ),
    );
  }
  const tone = (row) => ({ over: "bad", at_risk: "warn", ok: "good" })[row.status];
  const colour = (row) => ({ bad: "up-fill", warn: "warn-fill", good: "down-fill" })[tone(row)];
  const used = ({ spent, budget }) => spent / budget;
  const columns = [
    { ...teamColumn, wide: false },
    {
      label: "Status",
      value: "status",
      cell: (row) => el(`span.status.${tone(row)}`, inWords(row.status)),
    },
    {
      label: "Used",
      value: used,
      cell: (row) => el(".gauge", meter(used(row), colour(row)), percent(row.spent, row.budget)),
      wide: true,
    },
    moneyColumn("Spent", "spent"),
    moneyColumn("Forecast", "forecast", { wide: true }),
    moneyColumn("Budget", "budget"),
  ];
  return card(
    { title: "Budgets", note: "Spend before the free tier and credits" },
    table(budgets, columns, { sortBy: "Spent" }),
  );
}

function monthsCard(view) {
  const row = ({ name, usd, rows }) => ({
    ...rows[0],
    month: name,
    usd,
    isOpen: rows.some((line) => line.is_provisional),
  });
  const columns = [
    {
      label: "Month",
      value: "month",
      cell: ({ month }) => el("a.name", { href: address({ month }) }, monthName(month)),
    },
    {
      label: "Basis",
      value: "basis",
      cell: ({ basis, isOpen }) => joined(inWords(basis), isOpen && "provisional"),
    },
    moneyColumn("Amount", "usd", { number: cents }),
  ];
  return card(
    { title: "By month" },
    table(totalsBy(ofTeam(data.chargeback, view), "month").map(row), columns, { sortBy: "Month" }),
  );
}

pages.set("chargeback", {
  filters: ["team"],
  controls: (view) =>
    months.length > 0 &&
    picker(
      "month",
      "Month",
      chosenMonth(view),
      months.map((month) => [month, monthName(month)]),
    ),
  draw(view) {
    const month = chosenMonth(view);
    if (!month) return { content: card({}, empty("Nothing to charge yet")) };
    const ofMonth = (rows) => ofTeam(rows, view).filter((row) => row.month === month);
    const charges = ofMonth(data.chargeback);
    return {
      note:
        monthName(month) +
        (addDays(facts.last_day, 1).slice(0, 7) <= month.slice(0, 7) ? ", so far" : ""),
      content: [
        charges.length
          ? chargebackCard(charges)
          : card({}, empty("Nothing to charge for this month")),
        budgetsCard(ofMonth(data.budgets)),
        monthsCard(view),
      ],
    };
  },
});
