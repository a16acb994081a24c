// One row, in words.

const MOST_RELATIVES = 3;
const causes = new Map(settings.causes);
const bold = (...children) => make("b", {}, children);
const times = (lift) => bold(`${figure(lift)} times`);
const valuesOf = (rows, row, ...names) => names.map((name) => rows.value(name, row));
const sideNodes = (rows, row) => rows.sides.map((side) => itemNodes(side.at(row)));

function groupNodes(rows, row) {
  const values = rows.by.map((column, place) => [
    place ? ", " : "",
    make("bdi", {}, harmless(column.name)),
    " ",
    make("bdi", {}, wording(column.at(row))),
  ]);
  return values.length > 0 && make("span", { className: "group" }, values);
}

function nameOf(rows, row) {
  const link = settings.findings && settings.negative ? " or " : " → ";
  return sideNodes(rows, row).map((side, place) => [place > 0 && link, side]);
}

function relativeNodes(rows, row) {
  const relatives = rows.relatives(row);
  const more = relatives.length - MOST_RELATIVES;
  return [itemNodes(relatives.slice(0, MOST_RELATIVES), " "), more > 0 && ` and ${more} more`];
}

function causeWords(cause) {
  return (
    causes.get(cause)?.replace("basket", BASKET) ?? label(cause.replace(/^item /, "the item "))
  );
}

// By the counts alone.
function plainly(rows, row) {
  const [count, confidence, lift, expected, usual, n] = valuesOf(
    ...[rows, row, "count", "confidence", "lift", "expected", "rhs_count", "n"],
  );
  const [[left, right], baskets] = [sideNodes(rows, row), counted(count, BASKET)];
  if (!right) {
    const chance = expected === null ? "" : `, where chance would give ${figure(expected)}`;
    return [left, ` in ${baskets}${chance}.`];
  }
  if (confidence === null) return [left, " never occurs."];
  const verb = settings.sequence ? " are followed by " : " also have ";
  const often = settings.findings || settings.screen ? `${figure(lift)} times` : times(lift);
  return [
    [`${percent(confidence)} of ${BASKET}s with `, left, verb, right],
    `, against ${percent(usual / n)} of all: `,
    lift !== null && [often, " as often, "],
    `in ${baskets}.`,
  ];
}

// With what the check leaves of the lift, where that is not much the same.
function soberly(rows, row) {
  const [adjusted, lift] = valuesOf(rows, row, "adjusted_lift", "lift");
  const differs = adjusted !== null && Math.abs(adjusted / lift - 1) > 0.1;
  return [plainly(rows, row), differs && ` Among like ${BASKET}s, ${figure(adjusted)} times.`];
}

// By the figure to plan by.
function asFinding(rows, row) {
  const [count, adjusted, low, excess, worth] = valuesOf(
    ...[rows, row, "count", "adjusted_lift", "adjusted_lift_low", "excess", "excess_value"],
  );
  if (adjusted === null) return plainly(rows, row);
  const [left, right] = sideNodes(rows, row);
  const link = settings.sequence
    ? [left, " is followed by ", right]
    : [left, " and ", right, " meet"];
  const beyond = excess !== null && [
    [": ", whole(excess), ` of their ${counted(count, BASKET)} are beyond that`],
    worth !== null && [
      ", in which ",
      itemNodes(rows.value("rhs", row)),
      " is worth ",
      bold(whole(worth)),
    ],
  ];
  const least = low === null ? "" : ` (at least ${figure(low)})`;
  return [link, " ", times(adjusted), ` as often as expected${least}`, beyond, "."];
}

function asSubstitutes(rows, row) {
  const [count, customers, excess, worth] = valuesOf(
    ...[rows, row, "count", "customers", "excess", "excess_value"],
  );
  const [left, right] = sideNodes(rows, row);
  const expected = excess !== null && [", where ", bold(whole(count - excess)), " are expected"];
  const share = [", but the two share ", bold(counted(count, BASKET)), expected];
  return [
    left,
    " and ",
    right,
    ` were both bought by ${counted(customers, "customer")}`,
    share,
    worth !== null && [". The missing sales are worth ", bold(whole(-worth))],
    ".",
  ];
}

// By the measure that ranks a screen, and its limits.
function asSignal(rows, row) {
  const { name, estimate, low, high } = settings.screen;
  const [count, middle, least, most] = valuesOf(rows, row, "count", estimate, low, high);
  const limits = [
    least !== null && `at least ${figure(least)}`,
    most !== null && `at most ${figure(most)}`,
  ];
  const [lead, range] =
    middle === null
      ? [limits.find(Boolean), ""]
      : [figure(middle), limits.filter(Boolean).join(", ")];
  const measure = [`${name} is `, bold(lead), range && ` (${range})`];
  return [nameOf(rows, row), ": ", measure, `, in ${counted(count, BASKET)}.`];
}

// What a confounded rule seems to be, and what it is.
function doubtfully(rows, row) {
  const [lift, adjusted, blamed] = valuesOf(rows, row, "lift", "adjusted_lift", "explained_by");
  const cause = bold(causeWords(blamed ?? settings.stratify ?? "the strata"));
  const all = settings.stratify ? "" : "the causes, most of all ";
  // An average over strata that disagree would say nothing.
  const within =
    rows.verdict.at(row) === "mixed"
      ? ["it depends on ", cause]
      : [times(adjusted), ` allowing for ${all}`, cause];
  return [`${figure(lift)} times as often as by chance, but `, within, "."];
}

// The sentence that leads, for a row of this kind of result.
function leadingSentence(rows, row) {
  if (settings.screen) return asSignal(rows, row);
  if (!settings.findings || rows !== result) return soberly(rows, row);
  return settings.negative ? asSubstitutes(rows, row) : asFinding(rows, row);
}
