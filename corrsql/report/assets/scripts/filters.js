// The boxes that filter, which show what the URL says and nothing else.

const MOST_SUGGESTED = 50;
const TYPING_PAUSE_MS = 150;
const TICKS = ["mirrors", "columns", "alone"];

function onTyping(box, changes) {
  let timer;
  const apply = () => {
    if (timer) change(changes(), box);
    timer = clearTimeout(timer);
  };
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(apply, TYPING_PAUSE_MS);
  });
  box.addEventListener("change", () => {
    apply();
    typedInto = null;
  });
}

function suggest(box) {
  const part = sought(box.value);
  const { items } = searched("item");
  const names = [...items.keys()].filter((item) => item.includes(part)).slice(0, MOST_SUGGESTED);
  const options = [...new Set(names.flatMap((name) => items.get(name)).map(named))];
  fill(
    box.list,
    options.sort().map((value) => make("option", { value })),
  );
}

// A tick box for each value of a column, with its number of rows.
function choices(column) {
  const { values, codes } = column.data;
  const sizes = values.map(() => 0);
  for (const code of codes) sizes[code] += 1;
  const name = `is.${column.name}`;
  const boxes = values.map((value) =>
    make("input", { type: "checkbox", name, value: choiceOf(value) }),
  );
  const onchange = () => change({ [name]: boxes.filter((b) => b.checked).map((b) => b.value) });
  const ranked = column.group && result.largestFirst(result.all).map((row) => codes[row]);
  const order = ranked ? [...new Set(ranked)] : [...values.keys()];
  if (column === result.verdict) {
    const gravity = [...meanings.keys()];
    order.sort(
      (a, b) => gravity.indexOf(values[a] ?? UNTESTED) - gravity.indexOf(values[b] ?? UNTESTED),
    );
  }
  const entries = order.map((code) => {
    const value = values[code];
    const shown = column === result.verdict ? verdictNode(value) : make("bdi", {}, wording(value));
    return make("label", {}, boxes[code], shown, make("small", {}, SEPARATED.format(sizes[code])));
  });
  const legend = make("legend", {}, harmless(column.name));
  return values.length > 1 && make("fieldset", { onchange }, legend, make("div", {}, entries));
}

function setUpFilters() {
  for (const key of ["item", "lhs", "rhs"]) {
    const box = element(key);
    box.closest("label").hidden = key !== "item" && !result.own(key);
    onTyping(box, () => ({ [key]: box.value }));
    for (const event of ["focus", "input"]) box.addEventListener(event, () => suggest(box));
  }
  const kinds = ["explained_by", "significant", "change"].map((name) => result.own(name));
  // Every finding has passed, so its verdict is nothing to choose by.
  const verdicts = settings.findings ? [] : [result.verdict, ...kinds];
  const offered = [...result.by, ...verdicts].filter((each) => each && !each.numeric);
  fill(element("choices"), offered.map(choices));

  const numbers = result.columns.filter((column) => column.numeric);
  element("limits").hidden = !numbers.length;
  fill(element("number"), numbers.map(optionOf));
  const limited = [...currentView().keys()].find((key) => /^(min|max)\./.test(key))?.slice(4);
  element("number").value = (result.column(limited) ?? result.own("lift") ?? numbers[0])?.name;
  element("number").onchange = () => drawLimits(currentView());
  for (const end of ["min", "max"]) {
    onTyping(element(end), () => ({ [`${end}.${element("number").value}`]: element(end).value }));
  }
  for (const id of TICKS) {
    element(id).onchange = () => change({ [id]: element(id).checked && "all" });
  }
  element("mirrors").closest("label").hidden =
    result.folded(result.all).length === result.all.length;
  const isLong = (side) => Array.isArray(side) && side.length > 1;
  element("alone").closest("label").hidden =
    !result.own("lhs") || !result.sides.some((side) => side.data.values.some(isLong));
  element("clear").onclick = () => {
    change(withoutFilters());
    element("status").focus();
  };
}

function optionOf(column) {
  return make("option", { value: column.name }, harmless(column.name));
}

// Writing to a box that is being typed in would move its caret.
function show(box, value) {
  if (box !== typedInto) box.value = value ?? "";
}

function drawLimits(view) {
  for (const end of ["min", "max"])
    show(element(end), view.get(`${end}.${element("number").value}`));
}

function drawFilters(view, { filters }) {
  for (const key of ["item", "lhs", "rhs"]) show(element(key), view.get(key));
  for (const box of element("choices").querySelectorAll("input")) {
    box.checked = view.getAll(box.name).includes(box.value);
  }
  for (const id of TICKS) element(id).checked = view.has(id);
  drawLimits(view);
  const removable = ({ key, words }) => {
    const onclick = () => {
      change({ [key]: null });
      element("status").focus();
    };
    const button = make("button", { type: "button", onclick }, "×");
    const entry = make("li", {}, make("span", {}, words), button);
    button.ariaLabel = `Remove the filter: ${entry.firstChild.textContent}`;
    return entry;
  };
  fill(element("applied"), filters.map(removable));
  element("clear").hidden = !filters.length;
}
