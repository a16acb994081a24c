// The list of rows, a page at a time, and its download. DataTables can be installed and inlined,
// but on 250,000 rows it takes 3 s to start and 0.4 s to sort.

const PAGE_SIZE = 25;
const MOST_PRINTED = 500;
const LEADING = ["verdict", "explained_by"];
const LEADING_FINDINGS = ["family", "adjusted_lift", "adjusted_lift_low", "excess", "excess_value"];

const cellClass = (column) => (column.numeric ? "number" : column.form);

function isDetail(column) {
  if (!settings.mined || column.group) return false;
  if (column === result.family) return !result.all.some((row) => result.relatives(row).length);
  // Every finding has passed, whatever took part of its lift.
  if (settings.findings && ["verdict", "explained_by", "significant"].includes(column.name)) {
    return true;
  }
  if (column.name === "explained_by") return column.data.values.every((value) => value === null);
  if (column.name === "significant") return column.data.values.every(Boolean);
  return column.detail;
}

// What names a row and what became of it come first, where nothing can push them out of sight.
function shownColumns(view, sort) {
  const { estimate, low, high } = settings.screen ?? {};
  const leading = settings.findings ? LEADING_FINDINGS : [estimate, low, high, ...LEADING];
  const first = [...result.by, ...result.sides, ...leading.map((name) => result.own(name))];
  const wanted = (column) => !isDetail(column) || view.has("columns") || column === sort;
  const ordered = settings.mined ? [...first.filter(Boolean), ...result.columns] : result.columns;
  return [...new Set(ordered)].filter((column) => wanted(column) && !column.labels);
}

function sortingHeader(column, { sort, ascending }) {
  const id = `sort-${column.id}`;
  const onclick = () => {
    const up = column === sort ? !ascending : !column.numeric;
    change({ sort: column.name, order: up ? "ascending" : "descending" });
    element(id).focus();
  };
  const isDirected = result.sides.includes(column) && !(settings.findings && settings.negative);
  const role = isDirected && { lhs: "if ", rhs: "then " }[column.name];
  const word = role && (settings.words[column.name] ?? `${role}(${column.name})`);
  const name = word || nameNodes(column.name);
  const button = make("button", { type: "button", id, onclick }, name);
  const header = make("th", { scope: "col", className: cellClass(column) }, button);
  if (column === sort) header.ariaSort = ascending ? "ascending" : "descending";
  return header;
}

function line(row, columns) {
  const cells = columns.map((column) =>
    make("td", { className: cellClass(column) }, column.nodes(row)),
  );
  const className = result.isConfounded(row) ? result.verdict.at(row) : "";
  if (!result.sides.length) return make("tr", { className }, cells);
  const link = rowLink(result, row, "Why?");
  // Not when the reader is only selecting text.
  const onclick = (event) => event.target !== link && getSelection().isCollapsed && link.click();
  const shown = make("tr", { className, onclick }, cells, make("td", { className: "open" }, link));
  shown.dataset.rule = result.key.at(row);
  return shown;
}

function status({ filters, matching, listed }, first, last) {
  const all = counted(result.all.length, settings.noun);
  if (!matching.length) return `None of the ${all} matches.`;
  const [kept, folded] = [matching.length, matching.length - listed.length].map(SEPARATED.format);
  const [from, to, of] = [first + 1, last, listed.length].map(SEPARATED.format);
  return [
    filters.length ? `Filtered: ${kept} of ${all}.` : `${all}.`,
    folded !== "0" && `${folded} mirror image${folded === "1" ? "" : "s"} folded.`,
    last - first < listed.length && `Showing ${from}–${to} of ${of}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

// Fills the table with as many of the columns as have room. The panel has the others.
function fittingColumns(view, chosen, rows, printing) {
  const [table, opener] = [element("rows"), result.sides.length > 0];
  const spare = opener && !view.has("columns") ? [...settings.spare] : [];
  let columns = shownColumns(view, chosen.sort);
  for (;;) {
    const headers = columns.map((column) => sortingHeader(column, chosen));
    const head = make("tr", {}, headers, opener && make("td", { className: "open" }));
    const body = rows.map((row) => line(row, columns));
    fill(table, make("thead", {}, head), make("tbody", {}, body));
    let over = overflow(table, printing);
    const dropped = [];
    while (over > 0 && spare.length) {
      const place = columns.indexOf(result.own(spare.shift()));
      if (place < 0 || columns[place] === chosen.sort) continue;
      dropped.push(columns[place]);
      over -= headers[place].offsetWidth;
    }
    if (!dropped.length) return columns;
    columns = columns.filter((column) => !dropped.includes(column));
  }
}

function turnTo(page) {
  change({ page });
  element("list").scrollIntoView();
}

function drawTable(view, chosen, printing) {
  const { listed, matching } = chosen;
  const pages = Math.max(Math.ceil(listed.length / PAGE_SIZE), 1);
  const page = Math.min(Math.max(parseInt(view.get("page")) || 1, 1), pages);
  const first = printing ? 0 : (page - 1) * PAGE_SIZE;
  const rows = listed.slice(first, first + (printing ? MOST_PRINTED : PAGE_SIZE));
  const columns = fittingColumns(view, chosen, rows, printing);
  element("columns").closest("label").hidden =
    !view.has("columns") && result.columns.every((each) => each.labels || columns.includes(each));
  element("status").textContent = status(chosen, first, first + rows.length);

  element("pages").hidden = pages === 1;
  element("page").textContent = `Page ${SEPARATED.format(page)} of ${SEPARATED.format(pages)}`;
  for (const [id, other] of [
    ["previous", page - 1],
    ["next", page + 1],
  ]) {
    // A button that is truly disabled would drop the keyboard's focus.
    const beyond = other < 1 || other > pages;
    element(id).ariaDisabled = beyond;
    element(id).onclick = () => beyond || turnTo(other);
  }
  element("download").textContent = `Download ${counted(matching.length, settings.noun)} as CSV`;
  element("download").onclick = () => download(matching);

  const explained = columns.filter((column) => column.about);
  const entry = ({ name, about }) =>
    make("div", {}, make("dt", {}, nameNodes(name)), make("dd", {}, about));
  fill(element("column-key"), explained.map(entry));
  element("column-key").parentNode.hidden = !explained.length;
}

// As a CSV export writes it: lists as JSON, and an apostrophe before what would be a formula.
function csvField(value) {
  if (value === null) return "";
  let text = Array.isArray(value) ? JSON.stringify(value) : String(value);
  if (/^\s*[=+\-@]/.test(text) && !/^[+-][0-9.,]*$/.test(text)) text = `'${text}`;
  return /^$|[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function download(rows) {
  const writers = result.columns.map(({ data: { values, codes } }) => {
    if (!codes) return (row) => String(values[row] ?? "").replace("Infinity", "inf");
    const fields = values.map(csvField);
    return (row) => fields[codes[row]];
  });
  const header = result.columns.map((column) => csvField(column.name)).join(",");
  const lines = rows.map((row) => `${writers.map((write) => write(row)).join(",")}\n`);
  // Without the byte order mark, Excel takes the file for a local code page.
  const file = new Blob([`\ufeff${header}\n`, lines.join("")], { type: "text/csv" });
  const name = `${settings.noun.replaceAll(" ", "_")}s.csv`;
  make("a", { href: URL.createObjectURL(file), download: name }).click();
}
