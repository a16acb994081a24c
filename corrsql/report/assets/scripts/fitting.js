// Keeps every figure in sight: a table that is too wide becomes a list of labelled cells.

// The room on a portrait sheet, in the pixels of a screen, after the print style's zoom.
const PAPER_WIDTH = 860;

// By how much a table is too wide, even at its narrowest. It is left at that.
function overflow(table, printing) {
  table.className = "narrowest";
  return table.offsetWidth - (printing ? PAPER_WIDTH : table.parentNode.clientWidth);
}

function fitTables(printing = false) {
  for (const table of document.querySelectorAll("table:not(:empty)")) {
    table.className = overflow(table, printing) > 0 ? "stacked" : "";
    const names = [...table.rows[0].cells].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("tbody td"))
      cell.dataset.name = names[cell.cellIndex];
  }
}

// A drawn chart's marks carry their descriptions, which show under the pointer as titles.
for (const mark of document.querySelectorAll(".drawn path[aria-label]")) {
  const title = mark.appendChild(document.createElementNS(mark.namespaceURI, "title"));
  title.textContent = mark.getAttribute("aria-label");
}
addEventListener("beforeprint", () => fitTables(true));
for (const event of ["afterprint", "resize"]) addEventListener(event, () => fitTables());
fitTables();
