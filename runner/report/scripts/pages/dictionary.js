// Find a table by any word in its name, description or columns, and see whom to ask about it.

const columnsByTable = groupBy(data.columns, "table_name");
const consumersByTable = groupBy(data.consumers, "table_name");

const columnsOf = (entry) => columnsByTable.get(entry.table_name) ?? [];
const columnText = (column) => joined(column.column_name, column.description);
const findAdvice = () => [command("bq-ledger find"), " searches them all."];

function searchText(entry) {
  const { table_name, description, team, owner, support_channel, tags } = entry;
  return (entry.text ??= joined(
    table_name,
    description,
    team,
    owner,
    support_channel,
    tags,
    ...columnsOf(entry).map(columnText),
  ));
}

function describeTable(entry, words) {
  const parts = entry.table_name.split(".");
  const hits = columnsOf(entry).filter((column) =>
    words.some((word) => hasWords(columnText(column), [word])),
  );
  return [
    el(
      ".finding-head",
      el(
        "a.name",
        { href: address({ page: "table", id: entry.table_name }) },
        breakable(parts.pop()),
      ),
      el("span.muted", breakable(parts.join("."))),
      entry.is_gold === 1 && badge("Gold", "warn"),
    ),
    entry.description && el(".sub", clipped(entry.description, 160)),
    hits.length > 0 &&
      el(
        ".hits",
        hits.slice(0, 6).map((column) => command(column.column_name)),
      ),
  ];
}

function dictionaryCuts() {
  const [tables, columns] = [data.tables[0].total_count, sum(data.tables, "column_count")];
  if (data.tables.length === tables && data.columns.length === columns) return null;
  return footnote(
    `The report holds ${count(data.tables.length)} of ${count(tables)} tables and ${count(data.columns.length)} of their `,
    `${count(columns)} columns: gold tables first, then the most read. `,
    findAdvice(),
  );
}

pages.set("dictionary", {
  filters: ["team"],
  needsJobs: false,
  draw(view) {
    if (!data.tables.length) {
      return {
        content: card(
          {},
          empty(
            "No table is known yet",
            "Land a dbt manifest or a Dataform compilation result with ",
            command("bq-ledger ingest"),
            ".",
          ),
        ),
      };
    }
    const columns = [
      {
        label: "Table",
        value: ({ table_name }) => table_name.split(".").at(-1),
        cell: describeTable,
      },
      teamColumn,
      {
        label: "Ask",
        value: "owner",
        cell: (entry) => stacked(entry.owner ?? NOTHING, entry.support_channel),
        wide: true,
      },
      countColumn("Readers", "reader_count", { total: false, wide: false }),
    ];
    const search = { label: "Search tables, columns, descriptions and owners", text: searchText };
    return {
      note: "What each table holds, who reads it and whom to ask.",
      content: card(
        {},
        table(ofTeam(data.tables, view), columns, { sortBy: "Readers", search }),
        dictionaryCuts(),
      ),
    };
  },
});

function columnsCard(entry) {
  const columns = columnsOf(entry);
  const name = (column) =>
    stacked(
      el(
        ".finding-head",
        el("span.name", breakable(column.column_name)),
        column.is_key === 1 && badge("Key"),
      ),
      column.description,
    );
  const layout = [
    { label: "Column", value: "column_name", cell: name },
    {
      label: "Type",
      value: "data_type",
      cell: ({ data_type }) => data_type && command(clipped(data_type, 60)),
    },
    countColumn("Readers", "reader_count", { total: false }),
  ];
  return card(
    {
      title: "Columns",
      note: columns.length > 0 && "Readers include those that may read a column",
      span: 8,
    },
    columns.length > 0 &&
      table(columns, layout, { sortBy: "Column", ascending: true, pageSize: 50 }),
    !entry.column_count &&
      empty(
        "Its columns are not known",
        "Neither its documentation nor the warehouse's metadata has been landed.",
      ),
    columns.length < entry.column_count &&
      footnote(
        `The report holds ${count(columns.length)} of its ${count(entry.column_count)} columns. `,
        findAdvice(),
      ),
  );
}

function readersCard(entry) {
  const readers = consumersByTable.get(entry.table_name) ?? [];
  const columns = [
    {
      label: "Reader",
      value: "consumer",
      cell: (reader) =>
        stacked(subjectLink(reader.consumer, reader.team), inWords(reader.consumer_kind)),
    },
    teamColumn,
    { label: "Last read", value: "last_read_time", number: moment, wide: true },
    countColumn("Reads", "read_count", { wide: false }),
  ];
  return (
    entry.reader_count > 0 &&
    card(
      { title: "Recent readers" },
      readers.length > 0 && table(readers, columns, { sortBy: "Reads", pageSize: 10 }),
      distinct(readers, "consumer").length < entry.reader_count &&
        footnote(
          "The report keeps the most frequent. All are in ",
          command("ledger_consumers"),
          ".",
        ),
    )
  );
}

pages.set("table", {
  under: "dictionary",
  filters: [],
  needsJobs: false,
  draw(view) {
    const [entry] = tablesByName.get(view.id) ?? [];
    if (!entry) return notListed("table", "show dictionary");
    const about = properties({
      Team: teamLink(entry.team),
      Owner: entry.owner,
      "Ask in": entry.support_channel,
      Type: entry.table_type && inWords(entry.table_type),
      Refreshes: entry.refresh,
      Refreshed: entry.last_refresh_time && moment(entry.last_refresh_time),
      Node: entry.node_id && subjectLink(entry.node_id, entry.team),
      Tags: entry.tags?.replaceAll(",", ", "),
    });
    return {
      title: entry.table_name.split(".").at(-1),
      note: breakable(entry.table_name),
      content: [
        figures(
          { label: "Recent readers", value: count(entry.reader_count) },
          { label: "Their reads", value: count(entry.read_count) },
          { label: "Recent cost to read", value: money(entry.read_usd) },
          { label: "Recent cost to build", value: money(entry.build_usd) },
        ),
        card(
          { title: "About", span: 4 },
          entry.description && el("p.prose", entry.description),
          about,
        ),
        columnsCard(entry),
        readersCard(entry),
      ],
    };
  },
});
