// What the reader has chosen. It lives in the URL alone, and the page is drawn from there.

const FILTER = /^(item|lhs|rhs)$|^(is|min|max)\./;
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

// The columns that a box searches, and their items by their lower case.
function searched(key) {
  if (!searches.has(key)) {
    const texts = result.columns.filter((column) => !column.numeric);
    const anywhere = settings.mined ? result.sides : texts;
    const columns = key === "item" ? anywhere : [result.own(key)].filter(Boolean);
    // An item that stands only on the other side is still an item, and not part of a longer name.
    const items = key === "item" ? new Map() : searched("item").items;
    for (const column of key === "item" ? columns : []) {
      for (const item of new Set(column.data.values.flat())) {
        if (item === null) continue;
        const lower = wording(item).toLowerCase();
        items.set(lower, [...new Set(items.get(lower)).add(item)]);
      }
    }
    searches.set(key, { columns, items });
  }
  return searches.get(key);
}

// Text that names an item, also in braces as a terminal prints it, means that item alone, and
// "{a, b}" means both. Any other text, such as "a*", is sought within each item's name.
function itemFilter(key, typed) {
  const { columns, items } = searched(key);
  const named = (text) => {
    const spellings = items.get(text.toLowerCase());
    return spellings?.find((item) => wording(item) === text) ?? spellings?.[0];
  };
  const bare = typed.trim().replace(/^\{\s*|\s*\}$/g, "");
  const exact = [[typed], [typed.trim()], [bare], bare.split(/\s*(?:\}\s*(?:→|->)\s*\{|,)\s*/)]
    .map((texts) => texts.map(named))
    .find((found) => found.every((item) => item !== undefined));
  const anyItem = (test) => {
    const tests = columns.map((column) =>
      column.having((value) => (Array.isArray(value) ? value.some(test) : test(value))),
    );
    return (row) => tests.some((each) => each(row));
  };
  const where = { item: "", lhs: " on the left", rhs: " on the right" }[key];
  if (exact) {
    const tests = exact.map((wanted) => anyItem((item) => item === wanted));
    return { words: ["with ", itemNodes(exact), where], test: (row) => tests.every((t) => t(row)) };
  }
  const sought = bare.replace(/^\*|\*$/g, "");
  const part = sought.toLowerCase();
  const like = new Set(
    [...items.keys()].filter((item) => item.includes(part)).flatMap((item) => items.get(item)),
  );
  const words = ["with “", make("bdi", {}, harmless(sought)), `” in a name${where}`];
  return { words, test: anyItem((item) => like.has(item)) };
}

// The filter that one key of the URL stands for: its `test` of a row, and its `words`.
function filterOf(key, values) {
  if (!FILTER.test(key)) return null;
  if (!key.includes(".")) return values[0].trim() ? itemFilter(key, values[0]) : null;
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
    .map((key) => ({ key, ...filterOf(key, view.getAll(key)) }))
    .filter((filter) => filter.test);
  const sort = result.column(view.get("sort"));
  const ascending = view.get("order") === "ascending";
  const ordered = sort ? result.sorted(sort, ascending) : result.all;
  const matching = filters.reduce((rows, { test }) => rows.filter(test), ordered);
  const listed = view.has("mirrors") ? matching : result.folded(matching);
  return { filters, sort, ascending, matching, listed };
}

// A link that opens a row's panel.
function rowLink(rows, row, ...children) {
  const key = rows === result ? "rule" : "aside";
  const onclick = (event) => {
    event.preventDefault();
    choose(key, row);
  };
  const link = make("a", { href: `#${key}=${row + 1}`, onclick, className: "why" }, children);
  link.ariaLabel = `${link.textContent} ${rows.label(row)} ${rows.groupLabel(row)}`;
  return link;
}

function choose(key, row) {
  change({ rule: null, aside: null, [key]: row + 1 });
}
