// What was spent, whose it is, why it changed and what to fix.

const tools = totalsBy(data.usage, "tool").map(({ name }) => name);
const BREAKDOWNS = new Map([
  [
    "team",
    {
      label: "Team",
      question: "Whose is it?",
      rows: data.spend,
      colour: teamColour,
      name: (team) => team,
    },
  ],
  [
    "tool",
    {
      label: "Tool",
      question: "Which tool ran it?",
      rows: data.usage,
      colour: (tool) => colourOf(tool, tools),
      name: inWords,
    },
  ],
  [
    "line",
    {
      label: "Charge",
      question: "What is it for?",
      rows: data.spend,
      colour: (line) => colourOf(line, LINES),
      name: inWords,
    },
  ],
]);
const SHARES_LISTED = 7;

function spendFigure(view) {
  const rows = ofTeam(data.spend, view);
  const spent = sum(inPeriod(rows, view));
  const note = periodTrend(view, spent, sum(inPeriod(rows, view, 1)));
  return {
    label: `Spend in ${counted(daysOf(view.days).length, "day")}`,
    value: money(spent),
    note,
  };
}

function lastDayFigure(view) {
  const { against, usd } = changeOn(facts.last_day, view);
  return {
    label: `Spend on ${weekday(facts.last_day)}`,
    value: money(spentOn(facts.last_day, view)),
    note: against
      ? [change(usd), ` vs ${weekday(against)}`]
      : facts.last_day_is_whole
        ? "The last whole day"
        : "The day is not yet whole",
  };
}

function ownedFigure(view) {
  const all = inPeriod(data.spend, view);
  if (view.team) {
    const value = percent(sum(ofTeam(all, view)), sum(all));
    return { label: "Share of all spend", value, note: `of ${money(sum(all))}` };
  }
  const unowned = sum(ofTeam(all, { team: "unattributed" }));
  const note = link({ page: "nodes", team: "unattributed" }, `${money(unowned)} has no team`);
  return { label: "Attributed to a team", value: percent(sum(all) - unowned, sum(all)), note };
}

function shares(view, key, { rows, colour, name }) {
  const groups = totalsBy(inView(rows, view), key);
  const listed = groups.slice(0, groups.length > SHARES_LISTED + 1 ? SHARES_LISTED : undefined);
  const rest = groups.slice(listed.length);
  const before = groupBy(inPeriod(ofTeam(rows, view), view, 1), key);
  const row = (label, usd, tint, usdBefore) =>
    el(
      "li",
      el("span.label", label),
      el("span.trend", isComparable(view) && trend(usd, usdBefore)),
      el("span.amount", money(usd)),
      meter(usd / sum(groups), tint),
    );
  const usdBefore = (group) => sum(before.get(group.name) ?? []);
  const label = (value) =>
    key === "team" ? teamLink(value) : el("span.team", swatch(colour(value)), name(value));
  return el(
    "ul.shares",
    listed.map((group) => row(label(group.name), group.usd, colour(group.name), usdBefore(group))),
    rest.length > 0 &&
      row(folded(rest.length, key), sum(rest), "series-rest", sum(rest, usdBefore)),
  );
}

function spendCards(view) {
  const key = BREAKDOWNS.has(view.by) ? view.by : view.team ? "tool" : "team";
  const breakdown = BREAKDOWNS.get(key);
  const days = daysOf(view.days);
  const series = seriesBy(
    inView(breakdown.rows, view),
    key,
    days,
    breakdown.colour,
    breakdown.name,
  );
  const action = segments(
    "by",
    key,
    [...BREAKDOWNS].map(([value, { label }]) => [value, label]),
  );
  const scope = key === "tool" ? "Jobs only" : "Jobs, idle slots and storage";
  const note = [
    scope,
    changeDays.length > 0 && el("span.wide", " · select a day to see why it changed"),
  ];
  if (!series.length)
    return card({ title: "Daily spend", action }, empty("Nothing was spent in this period"));
  const height = Math.max(244, 40 * series.length); // As tall as the list beside it.
  const onPick = (day) => changeDays.includes(day) && go({ page: "changes", day });
  return [
    card(
      { title: "Daily spend", note, action, span: 8 },
      dailyChart("Daily spend", days, series, { onPick, height }),
    ),
    card(
      {
        title: breakdown.question,
        note: isComparable(view) && `With the change from the prior ${view.days} days`,
        span: 4,
      },
      shares(view, key, breakdown),
    ),
  ];
}

function whyCard(view) {
  const { against, usd, causes } = changeOn(facts.last_day, view);
  if (!against) return card({ title: "Why did it change?", span: 6 }, noComparison());
  const listed = causes.filter(({ subject }) => subject).slice(0, 4);
  const item = (cause) => ({
    title: subjectLink(cause.subject),
    note: joined(inWords(cause.kind), cause.team, cause.detail),
    value: change(cause.usd),
  });
  const rest = { title: el("span.muted", "Everything else"), value: change(usd - sum(listed)) };
  return card(
    {
      title: `Why did it ${{ up: "rise", down: "fall", flat: "change" }[direction(usd)]}?`,
      note: `${weekday(facts.last_day)} against ${weekday(against)}`,
      action: more({ page: "changes" }, "All causes"),
      span: 6,
    },
    list([...listed.map(item), rest]),
  );
}

function fixCard(view) {
  const findings = [...new Set([...bestFixes(view), ...findingsOf(view)])].filter(
    ({ subject }) => subject,
  );
  if (!findings.length) return card({ title: "What do we fix?", span: 6 }, noFindings());
  const item = (finding) => ({
    title: subjectLink(finding.subject),
    note: joined(inWords(finding.kind), finding.team),
    value: money(finding.usd),
    valueNote: savingType(finding),
  });
  const action = more({ page: "findings" }, "All findings");
  return card(
    { title: "What do we fix?", note: "By monthly saving, cash first", action, span: 6 },
    list(findings.slice(0, 5).map(item)),
  );
}

/** The page's three answers in two sentences. */
function summary(view) {
  const { against, usd, causes } = changeOn(facts.last_day, view);
  const cause = causes.find((cause) => cause.subject && cause.usd * usd > 0);
  const fixes = bestFixes(view);
  const why = cause && [
    `${weekday(facts.last_day)} cost `,
    el(`strong.${direction(usd)}`, `${money(Math.abs(usd))} ${usd > 0 ? "more" : "less"}`),
    ` than ${weekday(against)}, led by `,
    subjectLink(cause.subject),
    view.team ? ". " : ` (${cause.team}). `,
  ];
  const fix = fixes.length > 0 && [
    link({ page: "findings" }, counted(fixes.length, "fix", "fixes")),
    " would save about ",
    el("strong", `${money(sum(fixes))} a month`),
    ".",
  ];
  return (why || fix) && [why, fix];
}

pages.set("overview", {
  filters: ["team", "days"],
  draw(view) {
    const dearest = nodesOf(view)
      .filter(({ subject }) => subject)
      .slice(0, 8);
    return {
      title: view.team || "BigQuery spend",
      note: periodText(view),
      lead: summary(view),
      content: [
        figures(spendFigure(view), lastDayFigure(view), savingFigure(view), ownedFigure(view)),
        spendCards(view),
        whyCard(view),
        fixCard(view),
        dearest.length > 0 &&
          card(
            { title: "Dearest nodes", action: more({ page: "nodes" }, "All nodes") },
            table(dearest, nodeColumns(view, { total: false }), { sortBy: "Cost" }),
          ),
      ],
    };
  },
});
