// Numbers, times and names as people read them. The browser's locale and zone change nothing.

const numberFormat = (options) => new Intl.NumberFormat("en-US", options).format;
const dateFormat = (options) => {
  const { format } = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (moment) => format(new Date(moment)).replace(",", "");
};

const NOTHING = "–";
const whole = numberFormat({ maximumFractionDigits: 0 });
const twoDecimals = numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const shortDay = dateFormat({ day: "numeric", month: "short" });
const weekday = dateFormat({ weekday: "short", day: "numeric", month: "short" });
const longDay = dateFormat({ day: "numeric", month: "short", year: "numeric" });
const monthName = dateFormat({ month: "long", year: "numeric" });
const clock = dateFormat({ hour: "2-digit", minute: "2-digit" });

const moment = (time) => (time === null ? NOTHING : `${shortDay(time)}, ${clock(time)}`);
const count = (number) => (number === null ? NOTHING : whole(number));
const counted = (number, noun, plural = `${noun}s`) =>
  `${whole(number)} ${number === 1 ? noun : plural}`;
const cents = (usd) => `${usd <= -0.005 ? "−" : ""}$${twoDecimals(Math.abs(usd))}`;

/** Cents are shown where they matter: under $100. */
function money(usd) {
  if (usd === null) return NOTHING;
  const size = Math.abs(usd);
  if (size < 0.00005) return "$0";
  if (size < 0.005) return "<$0.01";
  return size < 99.995 ? cents(usd) : `${usd < 0 ? "−" : ""}$${whole(size)}`;
}

function signedMoney(usd) {
  return Math.abs(usd) < 0.005 ? "$0" : `${usd > 0 ? "+" : ""}${money(usd)}`;
}

function percent(part, total) {
  if (!total) return NOTHING;
  const share = Math.abs((100 * part) / total);
  // Neither a little nor nearly all is rounded to none or all.
  if (share > 1e-6 && share < 0.1) return "<0.1%";
  if (share > 99.9 && share < 100 - 1e-6) return ">99.9%";
  const isNearEdge = (share >= 0.1 && share < 9.95) || (share > 90 && share <= 99.9);
  return `${isNearEdge ? share.toFixed(1) : whole(share)}%`;
}

function duration(seconds) {
  if (seconds === null) return NOTHING;
  if (seconds < 59.5) return `${seconds < 10 ? seconds.toFixed(1) : whole(seconds)} s`;
  const rounded = Math.round(seconds);
  if (rounded < 3600) return `${Math.floor(rounded / 60)} min ${rounded % 60} s`;
  return `${Math.floor(rounded / 3600)} h ${Math.floor((rounded % 3600) / 60)} min`;
}

const WORDS = new Map([
  ["dbt", "dbt"],
  ["looker_studio", "Looker Studio"],
  ["capacity_used", "Slots used"],
  ["capacity_idle", "Idle slots"],
  ["idle_capacity", "Idle slots"],
  ["ok", "On track"],
]);

/** One of the ledger's own codes, such as a tool or a kind of finding, in words. */
function inWords(code) {
  const words = code
    .toLowerCase()
    .replaceAll("_", " ")
    .replace(/\bci\b/, "CI");
  return WORDS.get(code) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

/** A node without its package or dataset, and a query shape without most of its hash. */
function shortName(subject) {
  if (/^[0-9a-f]{32,}$/.test(subject)) return `Query ${subject.slice(0, 8)}`;
  const dbtNode = /^(?:model|seed|snapshot|test|unit_test|source|operation)\.[^.]+\.([^@]+)$/;
  const name = subject.match(dbtNode)?.[1].replace(/\.[0-9a-f]{10}$/, "");
  const isAction = nodesBySubject.get(subject)?.[0].tool === "dataform" && !subject.includes("@");
  return name ?? (isAction ? subject.split(".").at(-1) : subject);
}
