// What was found, in sentences.

const MOST_TOLD = 5;

function groupNodes(rows, row) {
  const named = rows.by.map((column, place) => [
    place ? ", " : "",
    make("bdi", {}, harmless(column.name)),
    " ",
    make("bdi", {}, wording(column.at(row))),
  ]);
  return named.length > 0 && make("span", { className: "group" }, named);
}

function nameOf(rows, row) {
  return rows.sides.map((side, place) => [place > 0 && " → ", itemNodes(side.at(row))]);
}

function plainly(rows, row) {
  const [count, confidence, lift, expected] = ["count", "confidence", "lift", "expected"].map(
    (name) => rows.value(name, row),
  );
  const [left, right] = rows.sides.map((side) => itemNodes(side.at(row)));
  const baskets = counted(count, "basket");
  if (!right) {
    const chance = expected === null ? "" : `, where chance would give ${figure(expected)}`;
    return [left, ` in ${baskets}${chance}.`];
  }
  if (confidence === null) return [left, " never occurs."];
  const usual = percent(rows.value("rhs_count", row) / rows.value("n", row));
  const verb = settings.sequence ? " are followed by " : " also have ";
  return [
    [make("b", {}, percent(confidence)), " of baskets with ", left, verb, right],
    `, against ${usual} of all: `,
    lift === null ? "" : [make("b", {}, `${figure(lift)} times`), " as often, "],
    `in ${baskets}.`,
  ];
}

// What is left of the lift, and what the check allowed for.
function afterTheCheck(rows, row, cause = rows.value("explained_by", row) ?? settings.stratify) {
  const adjusted = rows.value("adjusted_lift", row);
  const all = settings.stratify ? "" : "its causes, most of all ";
  const allowing = cause
    ? [" allowing for ", all, make("b", {}, label(cause))]
    : " among like baskets";
  return adjusted !== null && [make("b", {}, `${figure(adjusted)} times`), allowing];
}

function doubtfully(rows, row) {
  const verdict = rows.verdict.at(row);
  const overall = `${figure(rows.value("lift", row))} times as often as by chance, but `;
  const cause = label(rows.value("explained_by", row) ?? settings.stratify ?? "stratum");
  // An average over strata that disagree would say nothing.
  const within =
    verdict === "mixed" ? ["it depends on ", make("b", {}, cause)] : afterTheCheck(rows, row);
  return [nameOf(rows, row), " ", verdictNode(verdict), " ", overall, within, "."];
}

// The first different findings among `chosen`, each in a sentence.
function told(rows, chosen, sentence) {
  return rows
    .fromEachGroup(rows.folded(chosen), MOST_TOLD)
    .map((row) =>
      make("li", {}, groupNodes(rows, row), sentence(rows, row), " ", rowLink(rows, row, "Why?")),
    );
}

function card(id, heading, lead, entries, filter, key = []) {
  const onclick = () => {
    change({ ...withoutFilters(), ...filter });
    element("status").focus();
    element("explore").scrollIntoView();
  };
  const more =
    filter && entries.length && make("button", { type: "button", onclick }, "List them all");
  const parts = [
    make("h2", {}, heading),
    make("p", {}, lead),
    make("ol", {}, entries),
    key,
    more || null,
  ];
  return make("section", { id, className: "card" }, parts);
}

// With what the check leaves of the lift, where that is not much the same.
function soberly(rows, row) {
  const left = (rows.value("adjusted_lift", row) ?? NaN) / rows.value("lift", row);
  const after =
    Math.abs(left - 1) > 0.1 &&
    ` Among like baskets, ${figure(rows.value("adjusted_lift", row))} times.`;
  return [plainly(rows, row), after];
}

function soundCard(aside) {
  const like = settings.stratify
    ? `those of one ${label(settings.stratify)}`
    : "such as those of one place or size";
  const tests = [
    { column: result.own("significant"), passed: true, verb: "beat", rest: "chance" },
    { column: result.verdict, passed: "holds", verb: "hold", rest: `among like baskets, ${like}` },
  ].filter(({ column }) => column);
  // Every finding has passed among like baskets, also one that they weaken or that only they show.
  const sound = (settings.findings ? [] : tests).reduce(
    (rows, { column, passed }) => rows.filter(column.having((value) => value === passed)),
    result.all,
  );
  const [every, many] = [sound.length === result.all.length, sound.length > 1];
  const all = counted(result.all.length, settings.noun);
  const some = every
    ? `${many ? "All" : "The"} ${all}`
    : `${SEPARATED.format(sound.length)} of the ${all}`;
  const which = sound.length ? some : `No ${settings.noun}`;
  const deeds = tests.map(({ verb, rest }) => `${verb}${many ? "" : "s"} ${rest}`).join(", and ");
  const lead = [
    deeds && `${which} ${deeds}.`,
    aside,
    result.folded(sound).length > MOST_TOLD && "These come first:",
  ]
    .filter(Boolean)
    .join(" ");
  const filter = Object.fromEntries(
    tests.map(({ column, passed }) => [`is.${column.name}`, passed]),
  );
  const heading = settings.negative ? "What keeps apart" : "What goes together";
  return card("found", heading, lead, told(result, sound, soberly), !every && filter);
}

function confoundedCard(rows) {
  const gravest = settings.confounded.flatMap((verdict) =>
    rows.all.filter(rows.verdict.having((value) => value === verdict)),
  );
  const causes = new Map();
  for (const row of gravest) {
    const cause = rows.value("explained_by", row) ?? settings.stratify;
    causes.set(cause, (causes.get(cause) ?? 0) + 1);
  }
  const named = [...causes]
    .filter(([cause]) => cause)
    .sort((a, b) => b[1] - a[1])
    .map(([cause, size]) => label(cause) + (causes.size > 1 ? ` (${SEPARATED.format(size)})` : ""));
  const by = named.length ? ` by ${named.join(", ")}` : "";
  const which = `${counted(gravest.length, settings.noun)} ${gravest.length === 1 ? "is" : "are"}`;
  const lead =
    rows === result
      ? `${which} confounded${by}.`
      : "These look strong, but are confounded, and were set aside:";
  const verdicts = settings.confounded.filter((each) => rows.verdict.data.values.includes(each));
  const filter = rows === result && { "is.verdict": verdicts };
  const key = verdicts.map((each) =>
    make("p", { className: "quiet" }, verdictNode(each), " ", meanings.get(each)),
  );
  return card(
    "confounded",
    "What only seems to",
    lead,
    told(rows, gravest, doubtfully),
    filter,
    key,
  );
}

function drawAnswer() {
  if (!settings.mined) return;
  const doubted = settings.findings ? setAside : result;
  if (doubted?.verdict?.data.values.some((verdict) => settings.confounded.includes(verdict))) {
    return element("answer").prepend(soundCard(), confoundedCard(doubted));
  }
  const by = settings.stratify ? ` by ${label(settings.stratify)}` : "";
  const aside = result.verdict
    ? `None is confounded${by}.`
    : "None was checked for a common cause.";
  element("answer").prepend(soundCard(result.own("lhs") && aside));
}
