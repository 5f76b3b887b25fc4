// Draw the page that the address names, with the navigation and filters around it.

const NAVIGATION =
  "overview changes findings nodes runs capacity chargeback dictionary trust".split(" ");
const main = document.getElementById("page");
const darkByDefault = matchMedia("(prefers-color-scheme: dark)");

function filters(page, view) {
  const teamChoices = [
    ["", "All teams"],
    ...[...teams].sort(compareText).map((team) => [team, team]),
  ];
  const periods = facts.periods.map((days) => [days, `${days} days`]);
  return el(
    ".filters",
    page.controls?.(view),
    page.filters.includes("team") && picker("team", "Team", view.team, teamChoices),
    page.filters.includes("days") && segments("days", view.days, periods),
  );
}

function gettingStarted() {
  const step = (name, text) => el("li", command(`bq-ledger ${name}`), el("span", text));
  const action =
    data.tables.length > 0 &&
    more({ page: "dictionary" }, `See its ${counted(data.tables.length, "table")}`);
  return card(
    { title: "This ledger has no jobs yet", note: "Three commands fill this page.", action },
    el(
      "ol.steps",
      step("ingest", "lands the sources in your settings, or the exported files that you name."),
      step("build", "prices each job and attributes it."),
      step("report", "writes this page again."),
    ),
    footnote(
      command("bq-ledger doctor"),
      " checks credentials and grants, and ",
      command("bq-ledger demo"),
      " shows a full report on synthetic data.",
    ),
  );
}

function draw() {
  const view = currentView();
  const page = pages.get(view.page);
  const isEmpty = !facts.first_day && page.needsJobs !== false;
  const { title, note, lead, content } = isEmpty ? { content: gettingStarted() } : page.draw(view);
  const section = page.under ?? view.page;
  const tab = (name) =>
    el(
      "a",
      { href: address({ page: name }), "aria-current": name === section && "page" },
      inWords(name),
    );
  const heading = title ?? inWords(section);
  const focused = document.activeElement.id;

  main.querySelectorAll(".chart").forEach((element) => Plotly.purge(element));
  fill(document.getElementById("pages"), NAVIGATION.map(tab));
  fill(
    main,
    el(
      ".page-head",
      el(
        ".page-title",
        page.under && el("a.back", { href: address({ page: section }) }, inWords(section)),
        el("h1", breakable(heading)),
        note && el("p.note", note),
      ),
      !isEmpty && filters(page, view),
    ),
    lead && el("p.lead", lead),
    el(".grid", content),
  );
  document.title = `${heading} · bq-ledger`;
  if (focused) document.getElementById(focused)?.focus();
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  draw();
}

fill(document.getElementById("source"), badge(facts.synthetic ? "Synthetic data" : facts.dataset));
fill(
  document.getElementById("footer"),
  `Written ${longDay(facts.written_at)}, ${clock(facts.written_at)} UTC, from ${facts.dataset}. `,
  "Amounts are in US dollars, days are Pacific as Google bills them, and times are UTC.",
  teams.includes(OTHER_TEAMS) &&
    ` Teams beyond the ${facts.limits.teams} dearest are summed as “${OTHER_TEAMS}”.`,
);
document.getElementById("theme").addEventListener("click", () => {
  setTheme(document.documentElement.dataset.theme !== "dark");
});
darkByDefault.addEventListener("change", ({ matches }) => setTheme(matches));
addEventListener("hashchange", ({ oldURL }) => {
  const before = new URLSearchParams(new URL(oldURL).hash.slice(1));
  const { page, id = null } = currentView();
  draw();
  if ((before.get("page") ?? "overview") !== page || before.get("id") !== id) scrollTo(0, 0);
});
setTheme(darkByDefault.matches);
