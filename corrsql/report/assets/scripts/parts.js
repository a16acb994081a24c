// Charts of one row's figure in each stratum, group or period.

const MOST_DOTS = 30;

// The `parts` of some rows, each named by the columns `naming`.
function pointsOf(rows, parts, naming, measure) {
  return parts.map((part) => ({
    name: naming.map((column) => label(column.at(part))).join(", "),
    period: rows.value("period", part),
    value: rows.value(measure, part),
    n: rows.value("n", part),
    count: rows.value("count", part),
  }));
}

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
  return measure.endsWith("lift") ? filled("chance", { encoding: { [axis]: { datum: 1 } } }) : null;
}

// A figure in each stratum or group, under the `marks` of the whole.
function dots(points, measure, width, marks = []) {
  const parts = described(points, measure);
  const largest = new Set([...parts].sort((a, b) => b.n - a.n).slice(0, MOST_DOTS));
  const values = [...described(marks, measure), ...parts.filter((part) => largest.has(part))];
  const x = amounts("value", measure, { zero: measure !== "lift", nice: false, padding: 44 });
  if (measure === "lift") x.title = "lift (1 is chance)";
  if (largest.size < parts.length) x.title += `, in the ${largest.size} largest of ${parts.length}`;
  const most = parts.reduce((top, { count }) => Math.max(top, count), 1);
  const marked = values.map((point) => ({
    ...point,
    text: figure(point.value),
    weight: point.count ?? most,
    low: point.value < (measure === "lift" ? 1 : 0),
  }));
  return drawn("dots", marked, width, { x, chance: chanceLine("x", measure) });
}

function overTime(points, measure, width) {
  const marks = points.map((point) => described([point], measure)[0] ?? { ...point, value: null });
  return drawn("trend", marks, width, {
    height: 180,
    y: amounts("value", measure),
    colour: paint("above"),
    points: { color: paint("above") },
    band: null,
    chance: chanceLine("y", measure),
  });
}
