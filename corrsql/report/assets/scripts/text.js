// Values as text and as elements. Users' text reaches the page only as text nodes.

const UNSAFE = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;
const SEPARATED = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const UNTESTED = "untested";
const element = (id) => document.getElementById(id);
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

// For a chart. Each name is isolated, so that a right-to-left one moves nothing around it.
function label(value) {
  return [value]
    .flat()
    .map((each) => `\u2068${wording(each)}\u2069`)
    .join(" + ");
}

function itemNodes(items) {
  const nodes = [items].flat().map((item) => make("bdi", { className: "item" }, wording(item)));
  return nodes.flatMap((node, place) => (place ? [" + ", node] : [node]));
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
