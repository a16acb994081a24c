// A trend: which rules move, and when.

const MOST_TRENDS = 6;
const trendMeasure = () => (result.own("adjusted_lift") ? "adjusted_lift" : "lift");

// A row for each of the first rules among `rows`, the surest to move first. A mirror image moves
// with its rule.
function movers(rows, limit) {
  const [seen, first] = [new Set(), []];
  const p = (row) => result.value("trend_p", row);
  const byEvidence = result.largestFirst(rows).sort((a, b) => p(a) - p(b));
  for (const row of byEvidence) {
    if (first.length === limit) break;
    const key = `${result.group(row)} ${result.pattern(row)}`;
    if (!seen.has(key)) first.push(row);
    seen.add(key);
  }
  return first;
}

const periodsOf = (row) => result.alike(row, [...result.by, ...result.sides]);
const moves = (row) => result.value("trend_p", row) <= settings.alpha;

// The run of periods whose lift differs most from that of the others, by a Poisson deviance.
function turningPoint(periods) {
  const cells = periods.map((row) => valuesOf(result, row, "count", trendMeasure(), "n"));
  const sum = (some, part) => some.reduce((total, cell) => total + part(cell), 0);
  // A period with no joint basket does not tell its expected count, so it takes the usual share.
  const told = cells.filter(([count, lift]) => count > 0 && lift > 0);
  const share = sum(told, ([count, lift]) => count / lift) / sum(told, (cell) => cell[2]);
  const expectedIn = ([count, lift, n]) =>
    lift === null ? 0 : count > 0 && lift > 0 ? count / lift : share * n;
  const [all, allExpected] = [sum(cells, ([count]) => count), sum(cells, expectedIn)];
  const fit = (count, expected) => (count > 0 ? count * Math.log(count / expected) : 0);
  let best = null;
  for (const first of cells.keys()) {
    let [count, expected] = [0, 0];
    for (let last = first; last < cells.length; last++) {
      [count, expected] = [count + cells[last][0], expected + expectedIn(cells[last])];
      // The other periods of a run from the start are a run too, which says "since".
      if (!first || !(expected > 0 && allExpected - expected > 1e-9)) continue;
      const score = fit(count, expected) + fit(all - count, allExpected - expected);
      const lifts = [count / expected, (all - count) / (allExpected - expected)];
      if (!best || score > best.score) best = { score, first, last, lifts };
    }
  }
  return best;
}

function periodWords(row) {
  const day = result.value("period", row);
  const start = new Date(day);
  const [year, month] = [start.getUTCFullYear(), start.getUTCMonth()];
  return {
    day,
    week: `the week of ${day}`,
    month: start.toLocaleString("en", { month: "long", year: "numeric", timeZone: "UTC" }),
    quarter: `Q${Math.floor(month / 3) + 1} ${year}`,
    year: String(year),
  }[settings.trend];
}

function changeWords(row) {
  const periods = periodsOf(row);
  const turn = turningPoint(periods);
  if (!turn) return "The lift moves.";
  const [from, to] = [turn.first, turn.last].map((at) => periodWords(periods[at]));
  const [inside, outside] = turn.lifts;
  const way = `The ${trendMeasure().replace("_", " ")} ${inside > outside ? "rose" : "fell"} from `;
  const span = from === to ? `in ${from}` : `from ${from} to ${to}`;
  const when = turn.last === periods.length - 1 ? `since ${from}` : `${span}, and then went back`;
  return [way, figure(outside), " to ", bold(figure(inside)), ` ${when}.`];
}

function changesCard() {
  const moving = movers(result.all.filter(moves), MOST_TOLD);
  const entries = moving.map((row) =>
    make(
      "li",
      {},
      [groupNodes(result, row), nameOf(result, row), ": ", changeWords(row)],
      [" ", rowLink(result, row, "Why?")],
    ),
  );
  const lead = moving.length
    ? "These move by more than chance, the surest first:"
    : `No lift moves by more than chance from ${settings.trend} to ${settings.trend}.`;
  return card("moved", "What changed, and when", lead, entries, { "max.trend_p": settings.alpha });
}

async function drawTrends({ matching }) {
  const rows = movers(matching, MOST_TRENDS);
  const cards = rows.map((row) =>
    make(
      "section",
      { className: "card trend" },
      make("h3", {}, groupNodes(result, row), nameOf(result, row)),
      make("p", { className: "quiet" }, moves(row) ? changeWords(row) : "No sure change."),
      make("figure"),
    ),
  );
  fill(element("linked"), cards);
  for (const [place, row] of rows.entries()) {
    const points = pointsOf(result, periodsOf(row), result.naming, trendMeasure());
    await embed(cards[place].lastChild, (width) => overTime(points, trendMeasure(), width));
  }
}
