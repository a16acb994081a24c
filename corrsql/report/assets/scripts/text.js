// Values as text and as elements. Users' text reaches the page only as text nodes.

const UNSAFE = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;
const SEPARATED = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const UNTESTED = "untested";
const element = (id) => document.getElementById(id);
const settings = JSON.parse(element("settings").textContent);
const labels = new Map(settings.labels);
// What this result's reader calls a basket.
const BASKET = settings.words.basket;
const PREFIXES = [settings.words.lhs, settings.words.rhs]
  .filter(Boolean)
  .map((word) => `${word.toLowerCase()}=`);
const present = (child) => ![null, undefined, false, ""].includes(child);

function make(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(present));
  return parent;
}

function harmless(text) {
  return text.replace(UNSAFE, (mark) => "\\u" + mark.charCodeAt(0).toString(16).padStart(4, "0"));
}

function figure(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size >= 99.95 && (size < 1e12 || size === Infinity)) return SEPARATED.format(value);
  return size < 1e-4 ? Number(value).toExponential(2) : Number(value).toPrecision(3);
}

function whole(value) {
  return Math.abs(value) < 9.5 ? figure(value) : SEPARATED.format(value);
}

function percent(share) {
  return `${share >= 0.995 && share < 1 ? "over 99" : Number((100 * share).toPrecision(2))}%`;
}

function counted(number, noun) {
  return `${SEPARATED.format(number)} ${noun}${number === 1 ? "" : "s"}`;
}

function wording(value) {
  if (value === null) return "(empty)";
  if (typeof value === "boolean") return value ? "yes" : "no";
  return harmless(String(value));
}

// An item by its label, if it has one. Where the sides have words of their own, it needs no prefix.
function named(item) {
  const prefix = PREFIXES.find((each) => String(item).toLowerCase().startsWith(each));
  return wording(labels.get(String(item)) ?? (prefix ? item.slice(prefix.length) : item));
}

// For a chart. Each name is isolated, so that a right-to-left one moves nothing around it.
function label(value) {
  return [value]
    .flat()
    .map((each) => `\u2068${wording(each)}\u2069`)
    .join(" + ");
}

function itemsLabel(items) {
  return label([items].flat().map(named));
}

function itemNodes(items, between = " + ") {
  return [items].flat().flatMap((item, place) => {
    const title = labels.has(String(item)) ? wording(item) : "";
    const node = make("bdi", { className: "item", title }, named(item));
    return place ? [between, node] : [node];
  });
}

// A column's name, which may wrap after an underscore.
function nameNodes(name) {
  return harmless(name)
    .split(/(?<=_)/)
    .map((part) => [part, make("wbr")]);
}

function verdictNode(verdict) {
  return make("span", { className: `verdict ${verdict ?? ""}` }, verdict ?? UNTESTED);
}
