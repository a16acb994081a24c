// What the reader has chosen. It lives in the URL alone, and the page is drawn from there.

const FILTER = /^(item|lhs|rhs|alone)$|^(is|min|max)\./;
// How a URL spells an empty cell.
const EMPTY = "\u2400";
let typedInto = null;

const currentView = () => new URLSearchParams(location.hash.slice(1));
const choiceOf = (value) => (value === null ? EMPTY : String(value));

// Sets each key to a value or to several, or removes it. Typing on in a box is one step back.
function change(changes, box = null) {
  const view = currentView();
  for (const [key, values] of Object.entries(changes)) {
    if (key !== "rule" && key !== "aside" && !("page" in changes)) view.delete("page");
    view.delete(key);
    for (const value of [values].flat()) if (present(value)) view.append(key, value);
  }
  history[box && box === typedInto ? "replaceState" : "pushState"](null, "", `#${view}`);
  typedInto = box;
  draw();
}

function withoutFilters() {
  const keys = [...currentView().keys()].filter((key) => FILTER.test(key));
  return Object.fromEntries(keys.map((key) => [key, null]));
}

const searches = new Map();
// Neither letter case nor the number of spaces matters in a search.
const sought = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();

// The columns that a box searches, and their items by their names and codes as those are sought.
function searched(key) {
  if (!searches.has(key)) {
    const texts = result.columns.filter((column) => !column.numeric);
    const anywhere = settings.mined ? [...result.sides, result.family].filter(Boolean) : texts;
    const columns = key === "item" ? anywhere : [result.own(key)].filter(Boolean);
    // An item that stands only on the other side is still an item, and not part of a longer name.
    const items = key === "item" ? new Map() : searched("item").items;
    for (const column of key === "item" ? columns : []) {
      for (const item of new Set(column.data.values.flat())) {
        if (item === null) continue;
        for (const text of new Set([wording(item), named(item)].map(sought))) {
          items.set(text, [...new Set(items.get(text)).add(item)]);
        }
      }
    }
    searches.set(key, { columns, items });
  }
  return searches.get(key);
}

// Text that names an item, also in braces as a terminal prints it, means that item alone, and
// "{a, b}" means both. Any other text, such as "a*", is sought within each item's name. If
// `alone`, the side holds no other item.
function itemFilter(key, typed, alone) {
  const { columns, items } = searched(key);
  const itemOf = (text) => {
    const spellings = items.get(sought(text));
    const isHere = (item) => columns.some(({ data }) => data.values.flat().includes(item));
    const here = spellings?.length > 1 ? spellings.filter(isHere) : [];
    return here.find((item) => named(item) === text) ?? here[0] ?? spellings?.[0];
  };
  const bare = typed.trim().replace(/^\{\s*|\s*\}$/g, "");
  const exact = [[typed], [typed.trim()], [bare], bare.split(/\s*(?:\}\s*(?:→|->)\s*\{|,)\s*/)]
    .map((texts) => texts.map(itemOf))
    .find((found) => found.every((item) => item !== undefined));
  const anyItem = (test) => {
    const tests = columns.map((column) =>
      column.having((value) => (Array.isArray(value) ? value.some(test) : test(value))),
    );
    return (row) => tests.some((each) => each(row));
  };
  const where = { item: "", lhs: " on the left", rhs: " on the right" }[key];
  const filter = (words, tests) => {
    if (alone)
      tests.push(columns[0].having((side) => [side].flat().length === (exact?.length ?? 1)));
    const test = (row) => tests.every((each) => each(row));
    return { words: ["with ", words, alone && " alone", where], test };
  };
  if (exact) {
    const tests = exact.map((wanted) => anyItem((item) => item === wanted));
    return filter(itemNodes(exact), tests);
  }
  const part = bare.replace(/^\*|\*$/g, "");
  const names = [...items.keys()].filter((name) => name.includes(sought(part)));
  const like = new Set(names.flatMap((name) => items.get(name)));
  const words = ["“", make("bdi", {}, harmless(part)), "” in a name"];
  return filter(words, [anyItem((item) => like.has(item))]);
}

// The filter that one key of the URL stands for: its `test` of a row, and its `words`.
function filterOf(key, view) {
  const values = view.getAll(key);
  if (!FILTER.test(key) || key === "alone") return null;
  if (!key.includes(".")) {
    const alone = key !== "item" && view.has("alone") && Boolean(result.own(key));
    return values[0].trim() ? itemFilter(key, values[0], alone) : null;
  }
  const [kind, column] = [key.split(".")[0], result.column(key.slice(key.indexOf(".") + 1))];
  if (!column || column.numeric === (kind === "is")) return null;
  const name = make("bdi", {}, harmless(column.name));
  if (kind === "is") {
    const known = new Map(column.data.values.map((value) => [choiceOf(value), value]));
    const names = values.map((value) => label(known.has(value) ? known.get(value) : value));
    const test = column.having((value) => values.includes(choiceOf(value)));
    return { words: [name, ` is ${names.join(" or ")}`], test };
  }
  const limit = Number(values[0]);
  if (Number.isNaN(limit)) return null;
  const test = column.having((value) => (kind === "min" ? value >= limit : value <= limit));
  return { words: [name, ` at ${kind === "min" ? "least" : "most"} ${limit}`], test };
}

// The rows that `view` leaves: all that are `matching`, and those `listed` once folded.
function selection(view) {
  const filters = [...new Set(view.keys())]
    .map((key) => ({ key, ...filterOf(key, view) }))
    .filter((filter) => filter.test);
  const sort = result.column(view.get("sort"));
  const ascending = view.get("order") === "ascending";
  const ordered = sort ? result.sorted(sort, ascending) : result.all;
  const matching = filters.reduce((rows, { test }) => rows.filter(test), ordered);
  // Whoever asks for a side wants each way in which the items stand.
  const isSided = filters.some(({ key }) => key === "lhs" || key === "rhs");
  const listed = view.has("mirrors") || isSided ? matching : result.folded(matching);
  return { filters, sort, ascending, matching, listed };
}

// A link that opens a row's panel.
function rowLink(rows, row, ...children) {
  const onclick = (event) => {
    event.preventDefault();
    choose(rows, row);
  };
  const href = `#${panelKey(rows)}=${rows.key.at(row)}`;
  const link = make("a", { href, onclick, className: "why" }, children);
  link.ariaLabel = `${link.textContent} ${rows.label(row)} ${rows.groupLabel(row)}`;
  return link;
}

const panelKey = (rows) => (rows === result ? "rule" : "aside");

function choose(rows, row) {
  change({ rule: null, aside: null, [panelKey(rows)]: rows.key.at(row) });
}
