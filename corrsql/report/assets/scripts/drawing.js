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
const ABOUT = { tooltip: { field: "about" }, description: { field: "about" } };
const drawings = new WeakMap();

const paint = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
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

function names(field, width, axis = {}) {
  const limits = { labelLimit: 0.42 * width, maxExtent: 0.45 * width };
  return { field, type: "nominal", sort: null, title: null, axis: { ...limits, ...axis } };
}

// Of a chart with a line for each name.
function heightFor(marks) {
  return LINE_HEIGHT * new Set(marks.map((mark) => mark.name)).size;
}

function amounts(field, name, scale = {}) {
  const format = ["support", "confidence"].includes(name) ? ".2~p" : ",.6~g";
  const axis = { format, tickCount: 5, labelOverlap: true, labelSeparation: 6 };
  return { field, type: "quantitative", title: titleOf(name), scale, axis };
}
