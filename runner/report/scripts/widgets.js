// The pieces that pages are made of.

function card({ title, note, action, span = 12 }, ...children) {
  const heading = el("div", el("h2", title), note && el("p.note", note));
  return el(`section.card.span-${span}`, title && el("header", heading, action), children);
}

const more = (changes, text) => el("a.more", { href: address(changes) }, text);
const empty = (title, ...advice) => el(".empty", el("strong", title), el("p", advice));
const footnote = (...text) => el("p.footnote", text);
const command = (text) => el("code", text);

/** The strip of headline figures. Each is {label, value, note}. */
function figures(...items) {
  const figure = ({ label, value, note }) =>
    el(".figure", el("dt", label), el("dd.value", value), el("dd.note", note));
  return el("dl.figures", items.map(figure));
}

/** Label and value pairs. Those with no value are left out. */
function properties(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value);
  return el(
    "dl.properties",
    known.map(([name, value]) => [el("dt", name), el("dd", value)]),
  );
}

/** Links that choose one value of a part of the address. `choices` holds [value, label] pairs. */
function segments(key, chosen, choices) {
  const segment = ([value, label]) =>
    el("a", { href: address({ [key]: value }), "aria-current": value === chosen }, label);
  return el(".segments", choices.map(segment));
}

function picker(key, label, chosen, choices) {
  const option = ([value, text]) => el("option", { value, selected: value === chosen }, text);
  const onchange = (event) => go({ [key]: event.target.value });
  return el("select", { id: `pick-${key}`, "aria-label": label, onchange }, choices.map(option));
}

const direction = (change) => (Math.abs(change) < 0.005 ? "flat" : change > 0 ? "up" : "down");
const change = (usd) => el(`span.${direction(usd)}`, signedMoney(usd));

function trend(now, before) {
  if (before < 0.005) return el("span.flat", now < 0.005 ? NOTHING : "new");
  const sign = now > before ? "+" : "−";
  if (Math.abs(now - before) < before / 1000) return el("span.flat", "0%");
  const tone = Math.abs(now - before) < before / 20 ? "flat" : direction(now - before);
  return el(`span.${tone}`, sign + percent(now - before, before));
}

/** How an amount compares with that of the period before, where the ledger has one. */
function periodTrend(view, now, before) {
  return isComparable(view)
    ? [trend(now, before), ` vs prior ${view.days} days`]
    : "Too little history to compare";
}

const TONES = new Map([
  ["succeeded", "good"],
  ["failed", "bad"],
  ["warned", "warn"],
  ["cancelled", "warn"],
  ["running", "accent"],
]);
const badge = (text, tone = "plain") => el(`span.badge.${tone}`, text);
const status = (code) =>
  el(`span.status.${TONES.get(code.toLowerCase()) ?? "plain"}`, inWords(code));

// A colour is the name of a CSS variable, so that it follows the theme.
const SERIES_COLOURS = 7;
const NEUTRAL_NAMES = ["unattributed", "other", OTHER_TEAMS];

function colourOf(name, names) {
  const place = names.filter((other) => !NEUTRAL_NAMES.includes(other)).indexOf(name);
  return place >= 0 && place < SERIES_COLOURS ? `series-${place + 1}` : "series-rest";
}

const teamColour = (team) => colourOf(team, teams);
const swatch = (colour) => el("i.swatch", { style: { background: `var(--${colour})` } });

function teamLink(team) {
  const label = [swatch(teamColour(team)), team];
  if (!teams.includes(team)) return el("span.team", label);
  return el("a.team", { href: address({ page: "overview", team }) }, label);
}

/** A node, account or table, linked to its page where the report has one. */
function subjectLink(subject, team) {
  const name = breakable(shortName(subject));
  // A link from another team's view would lead to a page with no cost on it.
  const filter = team && currentView().team ? { team } : {};
  const page = nodesBySubject.has(subject) ? "node" : tablesByName.has(subject) && "table";
  const href = page && address({ page, id: subject, ...filter });
  return el(page ? "a.name" : "span.name", { href, title: subject }, name);
}

/** The label of a row that sums what the report does not list. */
const folded = (number, noun) => el("span.muted", counted(number, `other ${noun}`));
const stacked = (first, second) => [first, second && el(".sub", second)];

function meter(share, colour = "accent") {
  const width = `${100 * Math.min(1, Math.max(0, share || 0))}%`;
  return el(".meter", el("i", { style: { width, background: `var(--${colour})` } }));
}

function sparkline(values, colour) {
  const [width, height] = [120, 26];
  const step = width / values.length;
  const top = Math.max(...values) || 1;
  const path = values.map((value, index) => {
    const tall = Math.max(0.5, (height * value) / top).toFixed(1);
    return `M${((index + 0.5) * step).toFixed(1)} ${height}v-${tall}`;
  });
  const stroke = { stroke: `var(--${colour})`, "stroke-width": Math.min(8, step * 0.68) };
  return svg(
    "svg",
    { width, height, "aria-hidden": true },
    svg("path", { d: path.join(""), ...stroke }),
  );
}

/** A short list. Each item is {title, note, value, valueNote}. */
function list(items) {
  const item = ({ title, note, value, valueNote }) =>
    el("li", el(".what", stacked(title, note)), el(".amount", stacked(value, valueNote)));
  return el("ul.list", items.map(item));
}

function periodText(view) {
  const days = daysOf(view.days);
  if (days.length < 2) return longDay(facts.last_day);
  const isOneYear = days[0].slice(0, 4) === facts.last_day.slice(0, 4);
  return `${(isOneYear ? shortDay : longDay)(days[0])} – ${longDay(facts.last_day)}`;
}
