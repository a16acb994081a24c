// Draws the page from its URL: the table at once, and then the charts.

let chartsShow = null;
let tableShows = null;
let chartsDrawn = Promise.resolve();

// The URL, less the keys that a part of the page does not depend on.
function without(view, ...keys) {
  return String(new URLSearchParams([...view].filter(([key]) => !keys.includes(key))));
}

function draw({ printing = false } = {}) {
  const view = currentView();
  const table = `${printing} ${innerWidth} ${without(view, "rule", "aside")}`;
  if (table !== tableShows) {
    tableShows = table;
    const chosen = selection(view);
    drawFilters(view, chosen);
    drawTable(view, chosen, printing);
    if (!printing) queueCharts(view, chosen);
  }
  drawPanel(view);
  fitTables(printing);
}

function queueCharts(view, chosen) {
  const wanted = `${innerWidth} ${without(view, "rule", "aside", "page", "columns")}`;
  if (!element("linked") || wanted === chartsShow) return;
  chartsShow = wanted;
  element("linked").ariaBusy = true;
  chartsDrawn = chartsDrawn.then(async () => {
    await new Promise((painted) => setTimeout(painted, 20));
    if (wanted === chartsShow) await drawCharts(view, chosen).catch(reportError);
    element("linked").ariaBusy = wanted !== chartsShow;
  });
}

element("explorer").hidden = false;
element("explore").hidden = !result.all.length;
drawAnswer();
setUpFilters();
setUpPanel();
for (const id of element("x") ? ["x", "y"] : []) {
  fill(element(id), result.columns.filter((column) => column.numeric).map(optionOf));
  element(id).onchange = () => change({ [id]: element(id).value });
}
addEventListener("popstate", () => {
  typedInto = null;
  draw();
});
addEventListener("beforeprint", () => draw({ printing: true }));
for (const event of ["afterprint", "resize"]) addEventListener(event, () => draw());
draw();
// A link with a filter or an order was shared for its list.
if (without(currentView(), "rule", "aside")) {
  history.scrollRestoration = "manual";
  element("explore").scrollIntoView();
}
