// The result's rows, held by column. A row is its place in the result.

const meanings = new Map(settings.verdicts);

class Column {
  #data;

  constructor(description) {
    Object.assign(this, description);
    this.numeric = this.form === "whole" || this.form === "real";
  }

  // Parsed when first needed. Text comes as its different values, and a code for each row.
  get data() {
    return (this.#data ??= JSON.parse(element(this.id).textContent));
  }

  at(row) {
    const { values, codes } = this.data;
    return values[codes ? codes[row] : row];
  }

  text(row) {
    const value = this.at(row);
    if (value === null) return "";
    if (this.form === "real") return figure(value);
    return this.form === "whole" && this.about ? SEPARATED.format(value) : wording(value);
  }

  nodes(row) {
    if (this === result.verdict) return verdictNode(this.at(row));
    if (this === result.family) return relativeNodes(result, row);
    if (this.form === "items" && this.at(row) !== null) return itemNodes(this.at(row));
    return this.numeric || this.at(row) === null ? this.text(row) : make("bdi", {}, this.text(row));
  }

  // A test of rows, from a test of values.
  having(test) {
    const { values, codes } = this.data;
    if (!codes) return (row) => values[row] !== null && test(Number(values[row]));
    const passed = values.map(test);
    return (row) => passed[codes[row]];
  }

  // A number for each row to sort by, or NaN for an empty cell.
  keys() {
    const { values, codes } = this.data;
    if (!codes) return new Float64Array(values.map((value) => value ?? NaN));
    const { compare } = new Intl.Collator("en", { numeric: true });
    const texts = values.map((value) => String(this.form === "items" ? itemsLabel(value) : value));
    const ranks = [];
    [...texts.keys()]
      .sort((a, b) => compare(texts[a], texts[b]))
      .forEach((code, rank) => (ranks[code] = values[code] === null ? NaN : rank));
    return new Float64Array(codes.map((code) => ranks[code]));
  }
}

class Rows {
  #sorted = new Map();
  #sizes;

  constructor({ size, columns, key, finding, owner, naming, strata, factors }) {
    this.all = Array.from({ length: size }, (_, row) => row);
    this.columns = columns.map((description) => new Column(description));
    this.by = this.columns.filter((column) => column.group);
    this.sides = ["itemset", "lhs", "rhs"].map((name) => this.own(name)).filter(Boolean);
    this.verdict = settings.verdicts && !owner ? this.own("verdict") : undefined;
    this.family = settings.findings ? this.own("family") : undefined;
    // What a link calls a row, which a later run calls it too.
    this.key = key && new Column(key);
    // What a row shares with its mirror images; and for a stratum, the row of its rule.
    this.finding = finding && new Column(finding);
    this.owner = owner && new Column(owner);
    // The columns that tell a rule's strata or periods apart.
    this.naming = naming.map((name) => this.column(name));
    this.strata = strata && new Rows(strata);
    this.factors = factors && new Rows(factors);
  }

  column(name) {
    return this.columns.find((column) => column.name === name);
  }

  // A column that corrsql made, and not a group's of the same name.
  own(name) {
    return this.columns.find((column) => column.name === name && !column.group);
  }

  value(name, row) {
    return this.own(name)?.at(row) ?? null;
  }

  isConfounded(row) {
    const hasPassed = settings.findings && this === result;
    return !hasPassed && settings.confounded.includes(this.verdict?.at(row));
  }

  withKey(key) {
    const code = this.key?.data.values.indexOf(key) ?? -1;
    return code < 0 ? -1 : this.key.data.codes.indexOf(code);
  }

  // Of strata or factors: those of one rule.
  ownedBy(row) {
    return this.all.filter(this.owner.having((owner) => owner === row));
  }

  items(row) {
    return this.sides.flatMap((side) => side.at(row) ?? []);
  }

  // The rest of a finding's family.
  relatives(row) {
    return (this.family?.at(row) ?? []).filter((item) => !this.items(row).includes(item));
  }

  // What a row has in common with its counterpart in another group, which may stand the other way
  // round; or, as a finding, be any rule of the same items.
  pattern(row) {
    const sides = this.sides.map((side) => JSON.stringify(side.at(row)));
    if (settings.sequence) return String(sides);
    return settings.findings ? JSON.stringify(this.items(row).sort()) : String(sides.sort());
  }

  // The rows, with those of the largest group first.
  largestFirst(rows) {
    if (!this.#sizes) {
      this.#sizes = new Map();
      for (const row of this.all) {
        const size = this.value("n", row) ?? this.value("count", row) / this.value("support", row);
        if (!this.#sizes.has(this.group(row))) this.#sizes.set(this.group(row), size || 0);
      }
    }
    const size = (row) => this.#sizes.get(this.group(row));
    return rows.toSorted((a, b) => size(b) - size(a));
  }

  group(row) {
    return this.by.reduce((key, { data }) => key * data.values.length + data.codes[row], 0);
  }

  groupLabel(row) {
    return this.by.map((column) => label(column.at(row))).join(", ");
  }

  label(row) {
    return this.sides.map((side) => itemsLabel(side.at(row))).join(" → ");
  }

  // Empty cells come last either way.
  sorted(column, ascending) {
    const key = `${ascending} ${column.name}`;
    if (!this.#sorted.has(key)) {
      const [keys, sign] = [column.keys(), ascending ? 1 : -1];
      const filled = this.all.filter((row) => !Number.isNaN(keys[row]));
      filled.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0));
      this.#sorted.set(key, filled.concat(this.all.filter((row) => Number.isNaN(keys[row]))));
    }
    return this.#sorted.get(key);
  }

  // The first of each finding.
  folded(rows) {
    if (!this.finding) return rows;
    const [findings, seen] = [this.finding.data.values, new Uint8Array(this.all.length)];
    return rows.filter((row) => !seen[findings[row]] && (seen[findings[row]] = 1));
  }

  // Each group's first row, then each group's second, up to `limit` in all.
  fromEachGroup(rows, limit) {
    if (!this.by.length) return rows.slice(0, limit);
    const [taken, turns] = [new Map(), []];
    for (const row of rows) {
      const turn = taken.get(this.group(row)) ?? 0;
      taken.set(this.group(row), turn + 1);
      if (turn < limit) (turns[turn] ??= []).push(row);
    }
    return turns.flatMap((turn) => this.largestFirst(turn)).slice(0, limit);
  }

  // The rows that agree with `row` in these columns of text.
  alike(row, columns) {
    const codes = columns.map((column) => column.data.codes);
    return this.all.filter((other) => codes.every((each) => each[other] === each[row]));
  }
}

const result = new Rows(settings.rows);
// The confounded rules that a search for findings kept to show.
const setAside = settings.set_aside && new Rows(settings.set_aside);
