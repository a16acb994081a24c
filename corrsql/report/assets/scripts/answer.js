// The cards that open the page: what was found, and what only seems to be.

const MOST_TOLD = 5;

// The first different findings among `chosen`, each in a sentence.
function told(rows, chosen, sentence) {
  return rows
    .fromEachGroup(rows.folded(chosen), MOST_TOLD)
    .map((row) =>
      make(
        "li",
        {},
        [groupNodes(rows, row), sentence(rows, row), " ", rowLink(rows, row, "Why?")],
        rows.relatives(row).length > 0 &&
          make("small", {}, "Its family also has ", relativeNodes(rows, row)),
      ),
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

function screenCard() {
  const { name, low, threshold, inclusive, least_count: leastCount, found } = settings.screen;
  const passes = (value) => value > threshold || (inclusive && value === threshold);
  const isSignal = result.own(low)?.having(passes) ?? (() => true);
  const rows = result.all
    .filter(isSignal)
    .filter((row) => result.value("count", row) >= leastCount);
  const all = counted(result.all.length, settings.noun);
  const reason = `${low} is ${inclusive ? "at least" : "over"} ${threshold}`;
  const lead =
    found === null
      ? `${all}, by ${name}. These come first:`
      : `${counted(found, "signal")} among these ${all}: ${reason}.`;
  const limits = { [`min.${low}`]: threshold, "min.count": leastCount || null };
  const filter = rows.length < result.all.length && limits;
  return card(
    "found",
    found === null ? "The highest" : "Signals",
    lead,
    told(result, rows, asSignal),
    filter,
  );
}

const ORDERS = {
  adjusted_p: "are the surest",
  excess: "are furthest from what is expected",
  excess_value: "are worth the most",
};

function findingsCard() {
  const all = counted(result.all.length, settings.noun);
  const checked = result.verdict ? "with the other causes allowed for" : "beyond chance";
  const lead = result.all.length ? `${all}, ${checked}.` : "Nothing passed every test.";
  const heading = settings.negative
    ? "What the same customers buy on different trips"
    : `What ${settings.sequence ? "comes next" : "goes together"}`;
  const order = ORDERS[settings.sort] ?? `come first by ${label(settings.sort)}`;
  const first = result.all.length > MOST_TOLD ? ` These ${order}:` : "";
  const entries = told(result, result.all, leadingSentence);
  return card("found", heading, lead + first, entries, Boolean(first) && {});
}

function soundCard(aside) {
  const like = settings.stratify
    ? `those of one ${label(settings.stratify)}`
    : "such as those of one place or size";
  const tests = [
    { column: result.own("significant"), passed: true, verb: "beat", rest: "chance" },
    { column: result.verdict, passed: "holds", verb: "hold", rest: `among like baskets, ${like}` },
  ].filter(({ column }) => column);
  const sound = tests.reduce(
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
  const tally = Map.groupBy(gravest, (row) => rows.value("explained_by", row) ?? settings.stratify);
  const blamed = [...tally]
    .filter(([cause]) => cause)
    .sort((a, b) => b[1].length - a[1].length)
    .map(
      ([cause, { length }]) =>
        label(cause) + (tally.size > 1 ? ` (${SEPARATED.format(length)})` : ""),
    );
  const by = blamed.length ? ` by ${blamed.join(", ")}` : "";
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
  const sentence = (_, row) => [
    [nameOf(rows, row), " ", verdictNode(rows.verdict.at(row)), " "],
    doubtfully(rows, row),
  ];
  const heading = settings.screen ? "What the strata explain" : "What only seems to";
  return card("confounded", heading, lead, told(rows, gravest, sentence), filter, key);
}

function drawAnswer() {
  if (settings.trend) return element("answer").prepend(changesCard());
  if (!settings.mined) return;
  const doubted = settings.findings ? setAside : result;
  const hasDoubts = doubted?.verdict?.data.values.some((each) =>
    settings.confounded.includes(each),
  );
  const by = settings.stratify ? ` by ${label(settings.stratify)}` : "";
  const aside = result.verdict
    ? `None is confounded${by}.`
    : "None was checked for a common cause.";
  const first = settings.screen ? screenCard : settings.findings ? findingsCard : soundCard;
  const cards = [
    first(!hasDoubts && result.own("lhs") && aside),
    hasDoubts && confoundedCard(doubted),
  ];
  element("answer").prepend(...cards.filter(Boolean));
}
