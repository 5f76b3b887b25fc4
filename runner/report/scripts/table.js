// A table that sorts, searches and grows. Its total is of every matching row, shown or not.

/**
 * A column is {label, value, cell, number, total, wide}: `value` is what it sorts by, `cell` draws
 * it (by default `number` formats the value), and a `wide` one is left out on a phone.
 * `search` is {label, text}, where text(row) is what a row is found by.
 */
function table(rows, columns, { sortBy, ascending = false, search, tools, pageSize = 25 } = {}) {
  columns = columns.filter(Boolean).map((column) => ({ ...column, get: getter(column.value) }));
  const state = {
    column: columns.find(({ label }) => label === sortBy),
    ascending,
    words: [],
    shown: pageSize,
  };
  const [head, body, foot, rest] = [el("tr"), el("tbody"), el("tfoot"), el(".table-rest")];

  function update(changes) {
    Object.assign(state, changes);
    const found = sorted(matching(rows, search, state.words), state);
    for (const [index, column] of columns.entries()) {
      const order = state.ascending ? "ascending" : "descending";
      head.children[index].ariaSort = column === state.column ? order : null;
    }
    fill(body, found.slice(0, state.shown).map(bodyRow));
    fill(foot, found.length > 1 && columns.some(({ total }) => total) && totalRow(found));
    const onclick = () => update({ shown: state.shown + 4 * pageSize });
    fill(
      rest,
      !found.length && "Nothing matches.",
      found.length > state.shown && [
        `${count(state.shown)} of ${count(found.length)}`,
        el("button", { type: "button", onclick }, "Show more"),
      ],
    );
  }

  function heading(column) {
    const onclick = () =>
      update({ column, ascending: column === state.column ? !state.ascending : !column.number });
    const label = column.value
      ? el("button", { type: "button", onclick }, column.label)
      : column.label;
    return el(`th${cellClasses(column)}`, { scope: "col" }, label);
  }

  function bodyRow(row) {
    const content = ({ cell, number, get }) =>
      cell ? cell(row, state.words) : number ? number(get(row)) : (get(row) ?? NOTHING);
    const zero = ({ number, get }) => (number && !get(row) ? ".muted" : "");
    return el(
      "tr",
      columns.map((column) => el(`td${cellClasses(column)}${zero(column)}`, content(column))),
    );
  }

  function totalRow(found) {
    const content = ({ total, number, get }, index) =>
      total
        ? number(sum(found, get))
        : index === 0 &&
          (found.length > state.shown ? `Total of all ${count(found.length)}` : "Total");
    return el(
      "tr",
      columns.map((column, index) => el(`td${cellClasses(column)}`, content(column, index))),
    );
  }

  const oninput = ({ target }) =>
    update({ words: target.value.toLowerCase().split(/\s+/).filter(Boolean), shown: pageSize });
  const box =
    search &&
    el("input", { type: "search", placeholder: search.label, "aria-label": search.label, oninput });
  fill(head, columns.map(heading));
  update({});
  return [
    (box || tools) && el(".table-tools", box, tools),
    el(".table-frame", el("table", el("thead", head), body, foot)),
    rest,
  ];
}

const cellClasses = ({ number, wide }) => (number ? ".number" : "") + (wide ? ".wide" : "");

function hasWords(text, words) {
  const lower = text.toLowerCase();
  return words.every((word) => lower.includes(word));
}

function matching(rows, search, words) {
  return words.length ? rows.filter((row) => hasWords(search.text(row), words)) : rows;
}

const compareText = new Intl.Collator("en", { numeric: true }).compare;

/** Rows with no value come last, in either direction. */
function sorted(rows, { column, ascending }) {
  if (!column) return rows;
  const keyed = rows.map((row) => ({ row, key: column.get(row) ?? null }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (typeof a === "string" ? compareText(a, b) : a - b) * (ascending ? 1 : -1);
  });
  return keyed.map(({ row }) => row);
}

const teamColumn = { label: "Team", value: "team", cell: (row) => teamLink(row.team), wide: true };
const moneyColumn = (label, value, options) => ({
  label,
  value,
  number: money,
  total: true,
  ...options,
});
const countColumn = (label, value, options) => ({
  label,
  value,
  number: count,
  total: true,
  wide: true,
  ...options,
});
