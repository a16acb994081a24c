// Why one row is what it is: its counts, and its figures in each stratum, period or group.

const MOST_PARTS = 1000;
const PART_FIGURES = ["count", "lhs_count", "rhs_count", "n", "confidence", "lift"];
let opener = null;

function grid(names, lines) {
  const head = make(
    "tr",
    {},
    names.map(([name, className]) => make("th", { className }, name)),
  );
  const cells = (values) =>
    values.map((value, at) => make("td", { className: names[at][1] }, value));
  const body = lines.map((values) => make("tr", {}, cells(values)));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, body));
}

function twoByTwo(rows, row) {
  const counts = ["count", "lhs_count", "rhs_count", "n"].map((name) => rows.value(name, row));
  if (counts.includes(null) || rows.sides.length !== 2) return null;
  const [both, left, right, n] = counts;
  const [lhs, rhs] = rows.sides.map((side) => () => itemNodes(side.at(row)));
  const line = (name, having, all) => [
    name,
    ...[having, all - having, all].map(SEPARATED.format),
    all ? percent(having / all) : "",
  ];
  const names = [["with ", rhs()], "without", "all", "share with"].map((name) => [name, "number"]);
  const lines = [
    line(["with ", lhs()], both, left),
    line("without", right - both, n - left),
    line("all", right, n),
  ];
  const table = grid([[`${BASKET}s`, "text"], ...names], lines);
  const sentence = settings.mined && make("p", {}, plainly(rows, row));
  return make("section", { id: "counts" }, make("h3", {}, "The counts"), sentence, table);
}

// Some `parts` of `rows` as a chart and a table, each named by the columns `naming`.
function partsSection(id, heading, rows, parts, naming, chart, note) {
  const telling = naming.filter((column) => parts.some((part) => column.at(part) !== null));
  const wanted = rows.sides.length === 1 ? ["count", "n", "support", "lift"] : PART_FIGURES;
  const extra = id === "groups" ? ["adjusted_lift", "verdict"] : [];
  const columns = [
    ...telling,
    ...[...wanted, ...extra].map((name) => rows.own(name)).filter(Boolean),
  ];
  const table = grid(
    columns.map((column) => [nameNodes(column.name), cellClass(column)]),
    parts.slice(0, MOST_PARTS).map((part) => columns.map((column) => column.nodes(part))),
  );
  const measure = (rows.own("lift") ?? rows.own("support") ?? rows.own("count"))?.name;
  const points = pointsOf(rows, parts, telling, measure);
  const picture = make("figure");
  if (measure) queueMicrotask(() => embed(picture, (width) => chart(points, measure, width)));
  const cut = parts.length > MOST_PARTS && `The first ${MOST_PARTS} of ${parts.length} are listed.`;
  const notes = [note, cut].filter(Boolean).map((text) => make("p", { className: "quiet" }, text));
  return make("section", { id }, make("h3", {}, heading), picture, table, notes);
}

// In a trend, or a table of strata, a rule has many rows.
function partsOf(rows, row) {
  const { naming } = rows;
  const parts = naming.length ? rows.alike(row, [...rows.by, ...rows.sides]) : [];
  if (parts.length < 2) return null;
  return rows.own("trend_p")
    ? partsSection("periods", "In each period", rows, parts, naming, overTime)
    : partsSection("strata", "In each stratum", rows, parts, naming, dots);
}

function groupsOf(rows, row) {
  if (!rows.by.length || !settings.mined) return null;
  const note = `A group that is not listed does not have this ${settings.noun} in the result.`;
  const pattern = rows.pattern(row);
  const same = rows.alike(row, rows.sides);
  const met = new Set(same.map((other) => rows.group(other)));
  const turned = rows.all.filter(
    (other) => !met.has(rows.group(other)) && rows.pattern(other) === pattern,
  );
  const parts = rows.largestFirst([...same, ...turned]);
  return partsSection("groups", "In each group", rows, parts, rows.by, dots, note);
}

function familyOf(rows, row) {
  if (!rows.relatives(row).length) return null;
  const how = settings.negative ? "stands in for" : "goes with";
  return make(
    "section",
    { id: "family" },
    make("h3", {}, `Its family, in which each ${how} most of the others`),
    make("p", {}, itemNodes(rows.family.at(row), " ")),
  );
}

// One plain sentence, and then the verdict in general.
function opening(rows, row) {
  if (settings.trend) return make("p", {}, moves(row) ? changeWords(row) : "No sure change.");
  if (!settings.mined) return null;
  const verdict = rows.verdict?.at(row);
  const isDoubted = rows.isConfounded(row) && !settings.screen;
  const verb = settings.sequence ? "One follows the other " : "These meet ";
  const lead = isDoubted ? [verb, doubtfully(rows, row)] : leadingSentence(rows, row);
  return [
    make("p", { id: "verdict" }, lead),
    rows.verdict && make("p", {}, verdictNode(verdict), " ", meanings.get(verdict ?? UNTESTED)),
  ];
}

function everyFigure(rows, row) {
  const entries = rows.columns
    .filter((column) => column.form !== "items" && !column.group && column.at(row) !== null)
    .map((column) => {
      const term = make("dt", {}, nameNodes(column.name), " ", make("b", {}, column.nodes(row)));
      return make("div", {}, term, make("dd", {}, column.about));
    });
  return make(
    "section",
    { id: "figures" },
    make("h3", {}, "Every figure"),
    make("dl", {}, entries),
  );
}

function related(rows, row) {
  const mirrors = rows.finding
    ? rows.all.filter(rows.finding.having((each) => each === rows.finding.at(row)))
    : [];
  const others = mirrors
    .filter((other) => other !== row)
    .map((other) => make("li", {}, plainly(rows, other), " ", rowLink(rows, other, "Why?")));
  const buttons = rows.items(row).map((item) => {
    const onclick = () =>
      change({ ...withoutFilters(), item: named(item), rule: null, aside: null });
    return [make("button", { type: "button", onclick }, "All with ", itemNodes(item)), " "];
  });
  return [
    others.length > 0 && [
      make("h3", {}, "The same items, another way round"),
      make("ul", {}, others),
    ],
    make("p", { className: "controls" }, buttons),
  ];
}

function drawPanel(view) {
  const [panel, key] = [element("panel"), view.has("aside") ? "aside" : "rule"];
  const [rows, id] = [key === "aside" ? setAside : result, view.get(key)];
  const row = rows && id ? rows.withKey(id) : -1;
  const open = row >= 0;
  for (const shown of element("rows").tBodies[0].rows) {
    shown.classList.toggle("chosen", shown.dataset.rule === view.get("rule"));
  }
  const showing = open ? `${key} ${row}` : "";
  if (showing === (panel.dataset.showing ?? "")) return;
  panel.dataset.showing = showing;
  if (panel.hidden) opener = document.activeElement;
  panel.hidden = !open;
  if (!open) return (opener?.isConnected ? opener : element("status")).focus();
  const parts = [opening, breakdownOf, familyOf, strataOf, partsOf, groupsOf, twoByTwo, related];
  fill(element("chosen"), groupNodes(rows, row), nameOf(rows, row));
  fill(
    element("reasons"),
    [...parts, everyFigure].map((part) => part(rows, row)),
  );
  panel.scrollTop = 0;
  element("chosen").focus();
}

// What lies behind the panel cannot be seen, so Tab goes round within it.
function keepFocus(event) {
  const stops = [...element("panel").querySelectorAll("a, button")];
  const place = stops.indexOf(document.activeElement);
  const next = event.shiftKey ? Math.max(place, 0) - 1 : place + 1;
  event.preventDefault();
  stops.at(next % stops.length).focus();
}

function setUpPanel() {
  element("close").onclick = () => change({ rule: null, aside: null });
  addEventListener("keydown", (event) => {
    if (element("panel").hidden) return;
    if (event.key === "Escape") element("close").click();
    if (event.key === "Tab") keepFocus(event);
  });
}
