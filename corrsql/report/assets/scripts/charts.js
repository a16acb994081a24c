// Charts of the rows that the filters leave. Each chooses the marks of its spec, and a caption.

const SPOTS = { across: 56, up: 36, exactUpTo: 1000 };
const MOST = { links: 20, nodes: 16, lines: 14, across: 12, colours: 10 };

function markOf(row) {
  const figures = ["count", "confidence", "lift", "adjusted_lift", "verdict"]
    .filter((name) => result.value(name, row) !== null)
    .map((name) => `${name} ${result.own(name).text(row)}`);
  const lift = result.value(settings.findings && result.verdict ? "adjusted_lift" : "lift", row);
  const about = [result.groupLabel(row), result.label(row), figures.join(", ")];
  return {
    row,
    lift: isNumber(lift) ? lift : null,
    verdict: result.verdict?.at(row) ?? UNTESTED,
    group: result.groupLabel(row),
    about: about.filter(Boolean).join(": "),
  };
}

function liftColour(marks) {
  const highest = marks.reduce((most, { lift }) => Math.max(most, lift ?? 0), 2);
  return filled("by_lift", { deepest: Math.log10(highest) });
}

function colourOf(marks) {
  const verdicts = new Set(marks.map((mark) => mark.verdict));
  const rows = result.largestFirst(marks.map((mark) => mark.row));
  const groups = [...new Set(rows.map((row) => result.groupLabel(row)))];
  const isTicked = result.by.some((column) => currentView().has(`is.${column.name}`));
  const hasDoubts = rows.some((row) => result.isConfounded(row));
  if (groups.length > 1 && groups.length <= MOST.colours && (isTicked || !hasDoubts)) {
    return filled("by_group", { groups });
  }
  if (!result.verdict || settings.findings || result.verdict.data.values.length === 1) {
    return liftColour(marks);
  }
  const domain = [...meanings.keys()].filter((v) => verdicts.has(v));
  const colours = domain.map((verdict) => paint(verdict) ?? paint("other"));
  return filled("by_verdict", { verdicts: domain, colours });
}

function whichRows(shown, { listed }) {
  const all = counted(listed.length, settings.noun);
  if (shown === listed.length) return `${all}, as listed.`;
  return `The first ${shown} of the ${all} listed${result.by.length ? ", taking the groups in turn" : ""}.`;
}

// The first rows whose marks have at most so many different values of each field.
function fitting(rows, markOfRow, limits) {
  const [marks, seen] = [[], Object.keys(limits).map((field) => [field, new Set()])];
  for (const row of rows) {
    const mark = markOfRow(row);
    const over = seen.map(([field, values]) => {
      for (const value of [mark[field]].flat()) values.add(value);
      return values.size > limits[field];
    });
    if (marks.length && over.includes(true)) break;
    marks.push(mark);
  }
  return marks;
}

function scatter({ matching }, view) {
  const checked = result.verdict?.data.values.some((each) => settings.confounded.includes(each));
  const leading = settings.screen ? [settings.screen.estimate, settings.sort] : ["adjusted_lift"];
  const main = leading.find((name) => result.own(name)?.numeric);
  const usual =
    (settings.screen || settings.findings) && main
      ? ["count", main]
      : checked
        ? ["lift", "adjusted_lift"]
        : ["support", "confidence"];
  const axes = ["x", "y"].map((id, place) => {
    const asked = result.column(view.get(id));
    const column = asked?.numeric ? asked : result.own(usual[place]);
    element(id).value = column.name;
    return column;
  });
  const [xs, ys] = axes.map((column) => column.data.values);
  let rows = matching.filter((row) => isNumber(xs[row]) && isNumber(ys[row]));
  const lost = matching.length - rows.length;
  const [x, y] = [xs, ys].map((values, axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (const row of rows) [low, high] = [Math.min(low, values[row]), Math.max(high, values[row])];
    const log = low > 0 && high > 20 * low && axes[axis].name !== "confidence";
    const f = log ? Math.log : Number;
    const [start, span] = [f(low), f(high) - f(low) || 1];
    const scale = { ...(log ? { type: "log" } : { zero: false }), nice: false, padding: 12 };
    return { scale, low, high, share: (row) => (f(values[row]) - start) / span };
  });
  const crowded = rows.length > SPOTS.exactUpTo;
  if (crowded) {
    const seen = new Set();
    const [verdicts, kinds] = [result.verdict?.data.codes, result.verdict?.data.values ?? []];
    const layers = kinds.map((verdict) => settings.confounded.indexOf(verdict) + 1);
    rows = rows.filter((row) => {
      const spot =
        Math.round(x.share(row) * SPOTS.across) * 64 + Math.round(y.share(row) * SPOTS.up);
      const key = spot * 8 + (verdicts ? layers[verdicts[row]] : 0);
      return !seen.has(key) && seen.add(key);
    });
  }
  const marks = rows.map((row) => ({ ...markOf(row), x: xs[row], y: ys[row] }));
  marks.sort((a, b) => result.isConfounded(a.row) - result.isConfounded(b.row));
  const ends = [Math.max(x.low, y.low), Math.min(x.high, y.high)];
  const compares =
    axes.map((column) => column.name).join() === "lift,adjusted_lift" && ends[0] < ends[1];
  const along = (_, step) => ends[0] + (ends[1] - ends[0]) * (step / 40) ** 2;
  const points = Array.from({ length: 41 }, along).map((at) => ({ x: at, y: at }));
  const values = {
    height: 270,
    x: amounts("x", axes[0].name, x.scale),
    y: amounts("y", axes[1].name, y.scale),
    size: marks.length > 300 ? 30 : 80,
    colour: colourOf(marks),
    diagonal: compares ? filled("diagonal", { points }) : null,
    params: [{ name: "brush", select: { type: "interval", zoom: false, translate: false } }],
  };
  const caption = [
    `${counted(matching.length, settings.noun)}${crowded ? ", of which the first on each spot is drawn" : ""}.`,
    lost && `${SEPARATED.format(lost)} with no finite figure left out.`,
    compares && "On the dashed line, the check changed nothing.",
  ];
  const spec = (width) => drawn("scatter", marks, width, values);
  return { spec, caption: caption.filter(Boolean).join(" ") };
}

// Dragging over the scatter sets limits on both of its axes.
function filterByBrush(view) {
  view?.container().addEventListener("pointerup", () => {
    const limits = Object.entries(view.signal("brush")).flatMap(([axis, ends]) => {
      const [low, high] = [Math.min(...ends), Math.max(...ends)].map((end) =>
        Number(end.toPrecision(4)),
      );
      return [
        [`min.${element(axis).value}`, low],
        [`max.${element(axis).value}`, high],
      ];
    });
    if (limits.length) change(Object.fromEntries(limits));
  });
}

function network(chosen) {
  const itemsOf = (row) => ({
    ...markOf(row),
    items: result.items(row),
  });
  const marks = fitting(result.fromEachGroup(chosen.listed, MOST.links), itemsOf, {
    items: MOST.nodes,
  });
  const ends = marks.flatMap((mark) =>
    result.sides.flatMap((side) =>
      [side.at(mark.row)].flat().map((item) => ({
        ...mark,
        name: itemsLabel(item),
        side: side.name,
        first: itemsLabel(mark.items[0]),
      })),
    ),
  );
  const spec = (width) => drawn("network", ends, width, { colour: colourOf(marks) });
  return { spec, caption: `${whichRows(marks.length, chosen)} Each has a line: if ●, then ■.` };
}

function cells(marks, width, angle) {
  const colour = result.own("lift") ? liftColour(marks) : { value: paint("above") };
  const signed = marks.map((mark) => ({
    ...mark,
    warning: result.isConfounded(mark.row) ? "!" : "",
  }));
  return drawn("matrix", signed, width, { colour, angle, across_width: 110 });
}

const warned = (marks) =>
  marks.some(({ row }) => result.isConfounded(row)) ? " ! is confounded." : "";

function matrix(chosen) {
  const [lhs, rhs] = result.sides;
  const cell = (row) => ({
    ...markOf(row),
    name: itemsLabel(lhs.at(row)),
    across: itemsLabel(rhs.at(row)),
  });
  const marks = fitting(chosen.listed, cell, { name: MOST.lines, across: MOST.across });
  return {
    spec: (width) => cells(marks, width, -40),
    caption: whichRows(marks.length, chosen) + warned(marks),
  };
}

// The first rules, each in every group that has it.
function groups({ listed, matching }) {
  const first = Map.groupBy(result.fromEachGroup(listed, MOST.lines * MOST.across), (row) =>
    result.pattern(row),
  );
  const rules = [...first.keys()].slice(0, MOST.lines);
  const all = [...new Set(result.largestFirst(matching).map((row) => result.group(row)))];
  const shown = all.slice(0, MOST.across);
  const found = Map.groupBy(
    matching.filter((row) => shown.includes(result.group(row))),
    (row) => `${result.group(row)} ${result.pattern(row)}`,
  );
  const marks = shown.flatMap((group) =>
    rules.flatMap((rule) => {
      const [row] = found.get(`${group} ${rule}`) ?? [];
      const name = result.label(first.get(rule)[0]);
      return row === undefined ? [] : { ...markOf(row), name, across: result.groupLabel(row) };
    }),
  );
  const which =
    shown.length < all.length
      ? `the ${shown.length} largest of ${counted(all.length, "group")}`
      : "each group";
  const caption = `The first ${counted(rules.length, settings.noun)}, in ${which}. A gap is not in the result, or is filtered out.`;
  return {
    spec: (width) => cells(marks, width, shown.length > 3 ? -40 : 0),
    caption: caption + warned(marks),
  };
}

function bars(chosen) {
  const measure = [chosen.sort, result.own(settings.sort), result.own("count")].find(
    (c) => c?.numeric,
  );
  const marks = result.fromEachGroup(chosen.listed, MOST.links).map((row) => ({
    ...markOf(row),
    name: [result.groupLabel(row), result.label(row)].filter(Boolean).join(": "),
    value: isNumber(measure.at(row)) ? measure.at(row) : null,
    text: measure.text(row),
  }));
  const spec = (width) => drawn("bars", marks, width, { x: amounts("value", measure.name) });
  return { spec, caption: whichRows(marks.length, chosen) };
}

async function drawCharts(view, chosen) {
  if (settings.trend) return drawTrends(chosen);
  const grouped = result.by.length > 0;
  const charts =
    result.sides.length === 2
      ? [scatter, network, grouped ? groups : matrix]
      : [bars, ...(grouped ? [groups] : [])];
  for (const chart of charts) element(chart.name).hidden = !chosen.matching.length;
  for (const chart of chosen.matching.length ? charts : []) {
    const { spec, caption } = chart(chosen, view);
    element(chart.name).querySelector("p").textContent = caption;
    const shown = await embed(element(chart.name).querySelector("figure"), spec);
    if (chart === scatter) filterByBrush(shown);
  }
}
