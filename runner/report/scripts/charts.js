// Charts, drawn by Plotly in the page's own colours and type.

const cssValue = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

/** Plotly reads tags, entities, %{…} and $…$ in its labels. */
const plainLabel = (text) => text.replace(/[&<>%$]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const isNarrow = () => matchMedia("(max-width: 720px)").matches;

function chart({ label, height, traces, layout, onPick }) {
  const element = el(".chart", {
    role: "img",
    "aria-label": label,
    style: { height: `${height}px` },
  });
  const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: cssValue("line") };
  const themed = {
    margin: { l: 0, r: 8, t: 8, b: 0, pad: 6 },
    font: { family: cssValue("font"), size: 12, color: cssValue("muted") },
    hoverlabel: {
      bgcolor: cssValue("surface"),
      bordercolor: cssValue("line-strong"),
      font: { family: cssValue("font"), size: 12, color: cssValue("text") },
      namelength: -1,
      align: "left",
    },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    showlegend: false,
    dragmode: false,
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  // Plotly measures its element, so it waits until the page is in place.
  queueMicrotask(async () => {
    await Plotly.newPlot(element, traces, themed, { displayModeBar: false, responsive: true });
    if (onPick) element.on("plotly_click", ({ points }) => onPick(points[0]));
  });
  element.classList.toggle("pickable", Boolean(onPick));
  return element;
}

const moneyAxis = (largest) => ({ tickformat: largest < 5 ? "$,.2~f" : "$,.0f", nticks: 6 });

function legend(series) {
  return el(
    ".legend",
    series.map(({ name, colour }) => el("span", swatch(colour), name)),
  );
}

/** Draws nothing, and adds each day's total to the hover label. */
function totalTrace(days, series) {
  const totals = days.map((_, index) => sum(series, ({ values }) => values[index]));
  return {
    type: "scatter",
    mode: "none",
    name: "Total",
    x: days,
    y: totals,
    customdata: totals.map((usd) => plainLabel(money(usd))),
    hovertemplate: "<b>%{customdata}</b>",
  };
}

/** Bars by day. Each series is {name, colour, values}. */
function dailyChart(label, days, series, { height = 250, barmode = "relative", onPick } = {}) {
  const traces = series.map(({ name, colour, values }) => ({
    type: "bar",
    name: plainLabel(clipped(name, 32)),
    x: days,
    y: values,
    customdata: values.map((usd) => plainLabel(money(usd))),
    hovertemplate: "%{customdata}",
    marker: { color: cssValue(colour), line: { width: 0 } },
  }));
  if (barmode === "relative" && series.length > 1) traces.push(totalTrace(days, series));
  // A short history takes a week's width, so that one day is not one huge bar.
  const span = Math.max(7, days.length);
  const end = Date.parse(days.at(-1)) + DAY_MS / 2;
  const tickDays = span <= 10 ? (isNarrow() ? 2 : 1) : 7 * Math.ceil(span / (isNarrow() ? 35 : 50));
  const layout = {
    barmode,
    bargap: 0.28,
    hovermode: "x unified",
    xaxis: {
      type: "date",
      range: [end - span * DAY_MS, end].map((time) => new Date(time).toISOString()),
      tick0: addDays(days.at(-1), span <= 10 ? 0 : -2),
      dtick: tickDays * DAY_MS,
      tickformat: "%-d %b",
      hoverformat: "%a %-d %b",
      showgrid: false,
      showspikes: false,
    },
    yaxis: {
      ...moneyAxis(Math.max(...series.flatMap(({ values }) => values))),
      rangemode: "tozero",
    },
  };
  const pick = onPick && ((point) => onPick(days[point.pointIndex]));
  return chart({ label, height, traces, layout, onPick: pick });
}

/** A series for each value of a column. Those that share the neutral colour are drawn as one. */
function seriesBy(rows, key, days, colour, nameOf = (name) => name) {
  const groups = totalsBy(rows, (row) => colour(row[key]));
  groups.sort((a, b) => compareText(a.name, b.name));
  return groups.map((group) => {
    const names = distinct(group.rows, key);
    const name = names.length > 1 ? "All others" : nameOf(names[0]);
    return { name, colour: group.name, values: perDay(group.rows, days) };
  });
}

const MIN_BARS = 3; // Plotly needs about this much height.

/** Horizontal bars, one a row. Each is {label, from, length, colour, hover}. */
function barsChart(label, bars, { xaxis, rowHeight, onPick }) {
  const places = bars.map((_, index) => index);
  const trace = {
    type: "bar",
    orientation: "h",
    y: places,
    x: bars.map(({ length }) => length),
    base: bars.map(({ from }) => from),
    hovertext: bars.map(({ hover }) =>
      hover.map((line) => plainLabel(clipped(line, 70))).join("<br>"),
    ),
    hoverinfo: "text",
    marker: {
      color: bars.map(({ colour }) => cssValue(colour)),
      cornerradius: 2,
      line: { width: 0 },
    },
  };
  const yaxis = {
    range: [Math.max(bars.length, MIN_BARS) - 0.5, -0.5],
    tickvals: places,
    ticktext: bars.map((bar) => plainLabel(bar.label)),
    griddash: "dot",
  };
  return chart({
    label,
    height: Math.max(bars.length, MIN_BARS) * rowHeight + 36,
    traces: [trace],
    layout: {
      margin: { l: 0, r: 20, t: 4, b: 32, pad: 6 },
      bargap: 0.36,
      hovermode: "y",
      xaxis: { showspikes: false, ...xaxis },
      yaxis,
    },
    onPick: onPick && ((point) => onPick(point.pointIndex)),
  });
}
