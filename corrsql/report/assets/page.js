"use strict";
// Users' text reaches the page only through textContent.

const PAGE_SIZE = 25;
const UNSAFE = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;
const element = (id) => document.getElementById(id);

function harmless(text) {
  return text.replace(UNSAFE, (mark) => "\\u" + mark.charCodeAt(0).toString(16).padStart(4, "0"));
}

function shown(value, form) {
  if (value === null) return "";
  if (Array.isArray(value)) return harmless("{" + value.join(", ") + "}");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (form !== "real") return harmless(String(value));
  const number = Number(value);
  const size = Math.abs(number);
  if (size === 0) return "0";
  if (size >= 99.95) return number.toLocaleString("en", { maximumFractionDigits: 0 });
  return size < 1e-4 ? number.toExponential(2) : number.toPrecision(3);
}

// The places of `rows` in order of one column, with empty cells last either way.
function ordered(rows, place, form, ascending) {
  let keys = rows.map((row) => row[place]);
  if (form === "text") {
    const texts = keys.map((value) => shown(value, form));
    const sorted = [...new Set(texts)].sort(new Intl.Collator("en", { numeric: true }).compare);
    const ranks = new Map(sorted.map((text, rank) => [text, rank]));
    keys = keys.map((value, index) => (value === null ? null : ranks.get(texts[index])));
  }
  const sign = ascending ? 1 : -1;
  const places = [...rows.keys()];
  const filled = places.filter((index) => keys[index] !== null);
  filled.sort((a, b) => sign * (keys[a] - keys[b]) || a - b);
  return filled.concat(places.filter((index) => keys[index] === null));
}

function setUpTable() {
  const { columns, noun, verdict, confounded } = JSON.parse(element("settings").textContent);
  const rows = JSON.parse(element("data").textContent);
  const markOf = (row) => (verdict !== null && confounded.includes(row[verdict]) ? row[verdict] : "");
  let order = [...rows.keys()];
  let matching = order;
  let first = 0;
  let searchable = null;

  const headers = columns.map((column, place) => {
    const header = document.createElement("th");
    const button = header.appendChild(document.createElement("button"));
    header.className = column.form === "text" ? "" : "number";
    button.textContent = harmless(column.name);
    button.title = column.about ?? "";
    button.addEventListener("click", () => {
      const before = header.getAttribute("aria-sort");
      const ascending = before ? before === "descending" : column.form === "text";
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      order = ordered(rows, place, column.form, ascending);
      filter();
    });
    return header;
  });
  document.querySelector("#rows thead tr").append(...headers);

  function filter() {
    const words = element("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) {
      const textOf = (row) => row.filter((_, place) => columns[place].form === "text").flat();
      searchable ??= rows.map((row) => textOf(row).join(" ").toLowerCase());
    }
    const onlyConfounded = element("confounded")?.checked;
    matching = order.filter(
      (index) =>
        (!onlyConfounded || markOf(rows[index])) &&
        words.every((word) => searchable[index].includes(word)),
    );
    first = 0;
    draw();
  }

  function draw() {
    const hidden = columns.map((column) => column.detail && !element("details").checked);
    headers.forEach((header, place) => (header.hidden = hidden[place]));
    const body = document.querySelector("#rows tbody");
    body.replaceChildren();
    for (const index of matching.slice(first, first + PAGE_SIZE)) {
      const line = body.insertRow();
      line.className = markOf(rows[index]);
      rows[index].forEach((value, place) => {
        if (hidden[place]) return;
        const cell = line.insertCell();
        cell.textContent = shown(value, columns[place].form);
        cell.className = headers[place].className || (cell.textContent.length > 30 ? "wordy" : "");
      });
    }
    const last = Math.min(first + PAGE_SIZE, matching.length);
    const [from, to, total] = [first + 1, last, matching.length].map((n) => n.toLocaleString("en"));
    element("status").textContent = last ? `${from}–${to} of ${total}` : `No ${noun} matches`;
    element("previous").disabled = first === 0;
    element("next").disabled = last === matching.length;
  }

  for (const [id, step] of [["previous", -PAGE_SIZE], ["next", PAGE_SIZE]]) {
    element(id).addEventListener("click", () => {
      first += step;
      draw();
    });
  }
  element("search").addEventListener("input", filter);
  element("confounded")?.addEventListener("change", filter);
  element("details")?.addEventListener("change", draw);
  element("rows").hidden = false;
  filter();
}

// A chart's marks carry their descriptions, which the browser shows under the pointer as titles.
function setUpCharts() {
  for (const mark of document.querySelectorAll("figure path[aria-label]")) {
    const title = mark.appendChild(document.createElementNS(mark.namespaceURI, "title"));
    title.textContent = mark.getAttribute("aria-label");
  }
}

if (element("rows")) setUpTable();
setUpCharts();
