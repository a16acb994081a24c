// What the Vega-Lite charts share. They take the page's ink, so they suit dark mode and print.

const [LINE_HEIGHT, LETTER_WIDTH, FEWEST_LETTERS] = [20, 6.6, 12];
const INK = "currentColor";
const THEME = {
  background: null,
  font: "system-ui, Arial, sans-serif",
  view: { stroke: null },
  mark: { cursor: "pointer" },
  axis: {
    labelColor: INK,
    titleColor: INK,
    gridColor: INK,
    gridOpacity: 0.1,
    labelFontSize: 11,
    domain: false,
    ticks: false,
    labelPadding: 6,
    titleFontSize: 12,
    titleFontWeight: 500,
  },
  legend: { labelColor: INK, titleColor: INK, orient: "bottom", labelFontSize: 11, columns: 4 },
};
const drawings = new WeakMap();

const paint = (name) => settings.charts.colours[name];
const isNumber = (value) => typeof value === "number";
// Vega fails on a title that is just "if" or "constructor".
const titleOf = (name) => `${harmless(name)} `;

async function embed(figure, specOf) {
  if (!window.vegaEmbed) return null;
  const autosize = { type: "fit-x", contains: "padding" };
  const width = figure.clientWidth;
  const spec = { width, autosize, config: THEME, ...specOf(width) };
  // With `ast`, Vega evaluates no text as code, which the page's policy forbids.
  const options = { ast: true, actions: false, renderer: "svg", defaultStyle: false };
  const canvas = make("div");
  drawings.get(figure)?.then((earlier) => earlier.finalize());
  fill(figure, canvas);
  drawings.set(figure, vegaEmbed(canvas, spec, options));
  const { view } = await drawings.get(figure);
  view.addEventListener("click", (_, item) => {
    if (item?.datum?.row !== undefined) choose(result, item.datum.row);
  });
  return view;
}

// One of the specs in report/specs.py, with values in its "$" places. A null layer is left out.
function filled(name, values) {
  const fill = (part) => {
    if (Array.isArray(part)) return part.map(fill).filter((each) => each !== null);
    if (typeof part === "string" && part.startsWith("$")) return values[part.slice(1)];
    if (typeof part !== "object" || part === null) return part;
    return Object.fromEntries(Object.entries(part).map(([key, each]) => [key, fill(each)]));
  };
  return fill(settings.charts.specs[name]);
}

// Each text in about so many letters, and no two alike. It keeps its start, and its end or else
// the place where it first differs from those that would look the same.
function abridged(texts, letters) {
  const [head, tail] = [Math.floor(letters / 2), Math.ceil(letters / 2) - 1];
  const cut = (text, from) =>
    text.length <= letters ? text : `${text.slice(0, head)}…${text.slice(from).slice(0, tail)}`;
  const short = new Map();
  for (const alike of Map.groupBy(new Set(texts), (text) => cut(text, -tail)).values()) {
    const differs = alike[0].split("").findIndex((each, at) => alike.some((t) => t[at] !== each));
    const from = differs < 0 ? -tail : Math.max(differs - 3, head);
    for (const text of alike) short.set(text, cut(text, from));
  }
  const times = Map.groupBy(short.values(), String);
  return (text) => (times.get(short.get(text)).length > 1 ? text : short.get(text));
}

// The marks, with names in these fields that fit a width. An axis would cut off their ends.
function withShortNames(marks, fields, width) {
  const sides = (text) => text.split(" → ");
  const texts = marks.flatMap((mark) => fields.map((field) => mark[field])).filter(Boolean);
  const most = texts.reduce((longest, text) => Math.max(longest, sides(text).length), 1);
  const letters = Math.max(Math.floor(width / LETTER_WIDTH / most), FEWEST_LETTERS);
  const short = abridged(texts.flatMap(sides), letters);
  const shortened = (mark) =>
    fields
      .filter((field) => mark[field])
      .map((field) => [field, sides(mark[field]).map(short).join(" → ")]);
  return marks.map((mark) => ({ ...mark, ...Object.fromEntries(shortened(mark)) }));
}

function drawn(name, marks, width, values) {
  const room = { label_width: 0.48 * width, axis_width: 0.5 * width };
  const down = withShortNames(marks, ["name", "first"], room.label_width);
  const data = { values: withShortNames(down, ["across"], values.across_width ?? width) };
  return {
    height: values.height ?? heightFor(marks),
    data,
    ...filled(name, { ...room, ...values }),
  };
}

// Of a chart with a line for each name.
function heightFor(marks) {
  return LINE_HEIGHT * new Set(marks.map((mark) => mark.name)).size;
}

function amounts(field, name, scale = {}) {
  const { formats } = settings.charts;
  const format = Object.hasOwn(formats, name) ? formats[name] : formats[""];
  return filled("amounts", { field, title: titleOf(name), scale, format });
}
