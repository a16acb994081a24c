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
  const table = grid([["baskets", "text"], ...names], lines);
  return make("section", { id: "counts" }, make("h3", {}, "The counts"), table);
}

// Some `parts` of `rows` as a chart and a table, each named by the columns `naming`.
function breakdown(id, heading, rows, parts, naming, chart, note) {
  const named = naming.filter((column) => parts.some((part) => column.at(part) !== null));
  const wanted = rows.sides.length === 1 ? ["count", "n", "support", "lift"] : PART_FIGURES;
  const extra = id === "groups" ? ["adjusted_lift", "verdict"] : [];
  const columns = [
    ...named,
    ...[...wanted, ...extra].map((name) => rows.own(name)).filter(Boolean),
  ];
  const table = grid(
    columns.map((column) => [nameNodes(column.name), cellClass(column)]),
    parts.slice(0, MOST_PARTS).map((part) => columns.map((column) => column.nodes(part))),
  );
  const measure = (rows.own("lift") ?? rows.own("support") ?? rows.own("count"))?.name;
  const points = parts.map((part) => ({
    name: named.map((column) => label(column.at(part))).join(", "),
    period: rows.value("period", part),
    value: rows.value(measure, part),
    n: rows.value("n", part),
    count: rows.value("count", part),
  }));
  const picture = make("figure");
  if (measure) queueMicrotask(() => embed(picture, (width) => chart(points, measure, width)));
  const cut = parts.length > MOST_PARTS && `The first ${MOST_PARTS} of ${parts.length} are listed.`;
  const notes = [note, cut].filter(Boolean).map((text) => make("p", { className: "quiet" }, text));
  return make("section", { id }, make("h3", {}, heading), picture, table, notes);
}

function strataOf(rows, row) {
  const { strata } = rows;
  if (!strata) return null;
  const parts = strata.all.filter(strata.owner.having((owner) => owner === row));
  if (!parts.length) {
    const advice = "This one's strata are not in the page: they were withheld, or it had no room.";
    return make("p", { id: "strata" }, advice);
  }
  const marks = [
    { name: "All baskets together", value: rows.value("lift", row), kind: "pooled" },
    { name: "Among like baskets", value: rows.value("adjusted_lift", row), kind: "adjusted" },
  ];
  const chart = (points, measure, width) => dots(points, measure, width, marks);
  // With "auto", each rule has the strata of its leading cause.
  const candidate = settings.stratify ? null : strata.own("candidate");
  const naming = strata.naming.filter((column) => column !== candidate);
  const cause = candidate?.at(parts[0]) ?? settings.stratify ?? "";
  const note = [
    "A stratum is a set of like baskets. A small dot rests on few of them.",
    cause.includes("basket_size") ? " A basket's size is its number of other items." : "",
  ].join("");
  const heading = cause ? `In each stratum of ${label(cause)}` : "In each stratum";
  return breakdown("strata", heading, strata, parts, naming, chart, note);
}

// In a trend, or a table of strata, a rule has many rows.
function partsOf(rows, row) {
  const { naming } = rows;
  const parts = naming.length ? rows.alike(row, [...rows.by, ...rows.sides]) : [];
  if (parts.length < 2) return null;
  return rows.own("trend_p")
    ? breakdown("periods", "In each period", rows, parts, naming, overTime)
    : breakdown("strata", "In each stratum", rows, parts, naming, dots);
}

function groupsOf(rows, row) {
  if (!rows.by.length || !settings.mined) return null;
  const note = `A group that is not listed does not have this ${settings.noun} in the result.`;
  return breakdown(
    "groups",
    "In each group",
    rows,
    rows.alike(row, rows.sides),
    rows.by,
    dots,
    note,
  );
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
  const buttons = rows.sides
    .flatMap((side) => side.at(row) ?? [])
    .map((item) => {
      const onclick = () =>
        change({ ...withoutFilters(), item: wording(item), rule: null, aside: null });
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
  const [rows, row] = [key === "aside" ? setAside : result, Number(view.get(key)) - 1];
  const open = Boolean(rows?.sides.length) && row in rows.all;
  for (const shown of element("rows").tBodies[0].rows) {
    shown.classList.toggle("chosen", shown.dataset.rule === view.get("rule"));
  }
  const showing = open ? `${key} ${row}` : "";
  if (showing === (panel.dataset.showing ?? "")) return;
  panel.dataset.showing = showing;
  if (panel.hidden) opener = document.activeElement;
  panel.hidden = !open;
  if (!open) return (opener?.isConnected ? opener : element("status")).focus();
  const verdict = rows.verdict?.at(row);
  const after = afterTheCheck(rows, row);
  const meaning = meanings.get(verdict ?? UNTESTED);
  fill(element("chosen"), groupNodes(rows, row), nameOf(rows, row));
  fill(
    element("reasons"),
    settings.mined && make("p", {}, plainly(rows, row), after && [" It is ", after, "."]),
    rows.verdict && make("p", {}, verdictNode(verdict), " ", meaning),
    [strataOf, partsOf, groupsOf, twoByTwo, related, everyFigure].map((part) => part(rows, row)),
  );
  panel.scrollTop = 0;
  element("chosen").focus();
}

function setUpPanel() {
  element("close").onclick = () => change({ rule: null, aside: null });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !element("panel").hidden) element("close").click();
  });
}
