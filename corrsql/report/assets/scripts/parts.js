// Charts of one row's figure in each stratum, group or period.

const MOST_DOTS = 30;

function described(points, measure) {
  return points
    .filter((point) => isNumber(point.value))
    .map((point) => ({
      kind: "part",
      ...point,
      about: `${point.name}: ${measure} ${figure(point.value)}`,
    }));
}

function chanceLine(axis, measure) {
  const mark = { type: "rule", color: INK, strokeDash: [4, 3], opacity: 0.6, aria: false };
  return measure === "lift"
    ? [{ data: { values: [{}] }, mark, encoding: { [axis]: { datum: 1 } } }]
    : [];
}

// A figure in each stratum or group, under the `marks` of the whole.
function dots(points, measure, width, marks = []) {
  const parts = described(points, measure);
  const largest = new Set([...parts].sort((a, b) => b.n - a.n).slice(0, MOST_DOTS));
  const values = [...described(marks, measure), ...parts.filter((part) => largest.has(part))];
  const x = amounts("value", measure, { zero: measure !== "lift", nice: false, padding: 44 });
  if (measure === "lift") x.title = "lift (1 is chance)";
  if (largest.size < parts.length) x.title += `, in the ${largest.size} largest of ${parts.length}`;
  const range = [paint("below"), paint("above"), paint("other")];
  const color = {
    field: "kind",
    scale: { domain: ["pooled", "adjusted", "part"], range },
    legend: null,
  };
  const size = { field: "weight", type: "quantitative", scale: { range: [24, 140] }, legend: null };
  const most = parts.reduce((top, { count }) => Math.max(top, count), 1);
  const position = { x, y: names("name", width, { grid: true }) };
  // On the side away from the dashed line.
  const low = `datum.value < ${measure === "lift" ? 1 : 0}`;
  const side = { align: { expr: `${low} ? "right" : "left"` }, dx: { expr: `${low} ? -9 : 9` } };
  const text = { type: "text", ...side, color: INK, fontSize: 11, aria: false };
  return {
    height: heightFor(values),
    data: {
      values: values.map((point) => ({
        ...point,
        text: figure(point.value),
        weight: point.count ?? most,
      })),
    },
    layer: [
      ...chanceLine("x", measure),
      {
        mark: { type: "circle", opacity: 1, cursor: "default" },
        encoding: { ...position, color, size, ...ABOUT },
      },
      { mark: text, encoding: { ...position, text: { field: "text" } } },
    ],
  };
}

function overTime(points, measure) {
  const x = {
    field: "period",
    type: "temporal",
    title: null,
    scale: { type: "utc" },
    axis: { tickCount: 5 },
  };
  // A period with no figure stays, as a gap in the line.
  const values = points.map((point) => described([point], measure)[0] ?? { ...point, value: null });
  const mark = { type: "line", color: paint("above"), point: { color: paint("above") } };
  const line = { mark, encoding: { x, y: amounts("value", measure), ...ABOUT } };
  return { height: 180, data: { values }, layer: [...chanceLine("y", measure), line] };
}
