// Why a day cost more or less than the same weekday before it.

const changesByDay = groupBy(data.changes, "day");
const spendByDay = groupBy(data.spend, "day");
const weekBefore = (day) => addDays(day, -7);
// A day on which nothing changed has no causes, so they cannot tell which days were compared.
const changeDays = daysBetween(facts.changes_from, facts.last_day)
  .filter((day) => spendByDay.has(day) && spendByDay.has(weekBefore(day)))
  .reverse();

const spentOn = (day, view) => sum(ofTeam(spendByDay.get(day) ?? [], view));

function changeOn(day, view) {
  const all = changesByDay.get(day) ?? [];
  const causes = largestFirst(ofTeam(all, view), (cause) => Math.abs(cause.usd));
  return { against: changeDays.includes(day) && weekBefore(day), causes, usd: sum(causes) };
}

const noComparison = () =>
  empty(
    "No change to explain",
    "A day is set against the same weekday before it. That takes eight days of history, with spend on both days.",
  );

function kindsChart(causes) {
  let reached = 0;
  const step = (label, from, usd, colour) => ({
    label,
    from,
    length: usd,
    colour,
    hover: [label, signedMoney(usd)],
  });
  const bars = totalsBy(causes, "kind").map(({ name, usd }) => {
    reached += usd;
    return step(
      `${inWords(name)}  ${signedMoney(usd)}`,
      reached - usd,
      usd,
      usd > 0 ? "up-fill" : "down-fill",
    );
  });
  bars.push(step(`Net change  ${signedMoney(reached)}`, 0, reached, "accent"));
  const xaxis = moneyAxis(Math.max(...bars.map(({ length }) => Math.abs(length))));
  return barsChart("The change by kind of cause", bars, { xaxis, rowHeight: 30 });
}

function causesTable(causes) {
  const name = (cause) =>
    cause.subject ? subjectLink(cause.subject) : folded(cause.folded_count, "cause");
  return table(
    causes,
    [
      {
        label: "Subject",
        value: (cause) => cause.subject && shortName(cause.subject),
        cell: (cause) => stacked(name(cause), cause.detail),
      },
      { label: "Cause", value: "kind", cell: (cause) => badge(inWords(cause.kind)) },
      teamColumn,
      moneyColumn("Change", "usd", { number: change }),
    ],
    {
      search: {
        label: "Search causes",
        text: (cause) => joined(cause.subject, cause.team, inWords(cause.kind), cause.detail),
      },
    },
  );
}

const chosenDay = (view) => (changeDays.includes(view.day) ? view.day : changeDays[0]);

pages.set("changes", {
  filters: ["team"],
  controls: (view) =>
    changeDays.length > 0 &&
    picker(
      "day",
      "Day",
      chosenDay(view),
      changeDays.map((day) => [day, weekday(day)]),
    ),
  draw(view) {
    const day = chosenDay(view);
    if (!day) return { content: card({}, noComparison()) };
    const { against, usd, causes } = changeOn(day, view);
    const [now, before] = [spentOn(day, view), spentOn(against, view)];
    const byTeam = totalsBy(causes, "team").map(({ name, usd }) => ({ team: name, usd }));
    const teamColumns = [
      { ...teamColumn, wide: false },
      moneyColumn("Change", "usd", { number: change, total: false }),
    ];
    return {
      title: "Why cost changed",
      note: `${weekday(day)} against ${weekday(against)}. The causes sum to the change.`,
      content: [
        figures(
          { label: weekday(against), value: money(before) },
          { label: weekday(day), value: money(now) },
          { label: "Change", value: change(usd) },
          { label: "In percent", value: trend(now, before) },
        ),
        !causes.length &&
          card({}, empty("Nothing changed", "The same work cost the same on both days.")),
        causes.length > 0 && [
          card({ title: "By kind of cause", span: 8 }, kindsChart(causes)),
          card(
            { title: "By team", span: 4 },
            table(byTeam, teamColumns, { sortBy: "Change", pageSize: 7 }),
          ),
          card(
            { title: "Causes", note: "Largest first, in either direction" },
            causesTable(causes),
          ),
        ],
      ],
    };
  },
});
