// Where a checked rule's lift comes from, and the strata that hold its baskets.

const FEW_STRATA = 8;

// The lift, and what is left of it as each cause is allowed for, the greatest first.
function steps(rows, row) {
  const [lift, adjusted] = valuesOf(rows, row, "lift", "adjusted_lift");
  const [cause, factor] = rows.factors?.columns ?? [];
  const factors = rows.factors
    ? rows.factors.ownedBy(row).map((part) => [causeWords(cause.at(part)), factor.at(part)])
    : [];
  let left = lift;
  const between = factors.map(([words, by]) => ({
    name: `allowing for ${words}`,
    value: (left /= by),
  }));
  const last = settings.stratify
    ? `Allowing for ${causeWords(settings.stratify)}`
    : "After every cause";
  return [
    { name: `All ${BASKET}s together`, value: lift, kind: "pooled" },
    ...between,
    { name: last, value: adjusted, kind: "adjusted" },
  ];
}

function breakdownOf(rows, row) {
  const isKnown = valuesOf(rows, row, "lift", "adjusted_lift").every(isNumber);
  if (!rows.verdict || !isKnown) return null;
  const marks = described(steps(rows, row), "lift").map((mark) => ({
    ...mark,
    text: figure(mark.value),
  }));
  const highest = Math.max(1, ...marks.map((mark) => mark.value));
  const x = amounts("value", "times as often as by chance", { domain: [0, 1.15 * highest] });
  const picture = make(
    "figure",
    {},
    make(
      "p",
      {},
      marks.map((mark) => `${mark.about}. `),
    ),
  );
  const chance = chanceLine("x", "lift");
  queueMicrotask(() => embed(picture, (width) => drawn("steps", marks, width, { x, chance })));
  return make("section", { id: "breakdown" }, make("h3", {}, "Where the lift comes from"), picture);
}

// The strata that hold most of the rule's baskets, or where it has none, of those expected.
function fullest(strata, parts) {
  const weight = (part) => {
    const [count, left, right, n] = valuesOf(strata, part, "count", "lhs_count", "rhs_count", "n");
    return Math.max(count, (left * right) / n);
  };
  const first = new Set(parts.toSorted((a, b) => weight(b) - weight(a)).slice(0, FEW_STRATA));
  return parts.filter((part) => first.has(part));
}

function strataOf(rows, row) {
  const { strata } = rows;
  if (!strata) return null;
  const parts = strata.ownedBy(row);
  if (!parts.length) {
    const advice = "This one's strata are not in the page: they were withheld, or it had no room.";
    return make("p", { id: "strata" }, advice);
  }
  const [first, ...others] = steps(rows, row);
  const marks = [first, others.at(-1)];
  const chart = (points, measure, width) => dots(points, measure, width, marks);
  // With "auto", each rule has the strata of its leading cause.
  const candidate = settings.stratify ? null : strata.own("candidate");
  const naming = strata.naming.filter((column) => column !== candidate);
  const cause = candidate?.at(parts[0]) ?? settings.stratify ?? "";
  const few = fullest(strata, parts);
  const held = few.reduce((sum, part) => sum + strata.value("count", part), 0);
  const note = [
    `A stratum is a set of like ${BASKET}s. A small dot rests on few of them.`,
    candidate && "These strata allow for this one cause alone.",
    cause.includes("basket_size") && `A ${BASKET}'s size is its number of other items.`,
    few.length < parts.length &&
      `These ${few.length} of the ${SEPARATED.format(parts.length)} strata hold ` +
        `${SEPARATED.format(held)} of its ${counted(rows.value("count", row), BASKET)}.`,
  ];
  const heading = cause ? `In each stratum of ${label(cause)}` : "In each stratum";
  return partsSection(
    "strata",
    heading,
    strata,
    few,
    naming,
    chart,
    note.filter(Boolean).join(" "),
  );
}
