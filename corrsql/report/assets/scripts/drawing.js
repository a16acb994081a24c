// What the Vega-Lite charts share. They take the page's ink, so they suit dark mode and print.

const LINE_HEIGHT = 20;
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
    if (item?.datum?.row !== undefined) choose("rule", item.datum.row);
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

function drawn(name, marks, width, values) {
  const room = { label_width: 0.42 * width, axis_width: 0.45 * width };
  const height = values.height ?? heightFor(marks);
  return { height, data: { values: marks }, ...filled(name, { ...room, ...values }) };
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
