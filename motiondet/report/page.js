const table = document.getElementById("each");
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator("en", { numeric: true });

// Cells with no value go last in both directions.
function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const keyed = rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    const text = cell.textContent.trim();
    const numeric = cell.tagName === "TD" && !cell.classList.contains("left");
    return { row, text, blank: text === "" || text === "-", number: numeric ? Number(text.replaceAll(",", "")) : null };
  });
  const compare = (a, b) => (a.number === null ? collator.compare(a.text, b.text) : a.number - b.number);
  keyed.sort((a, b) => a.blank - b.blank || (a.blank ? 0 : direction * compare(a, b)));
  table.tBodies[0].replaceChildren(...keyed.map((entry) => entry.row));
}

for (const button of table.querySelectorAll("button")) {
  button.addEventListener("click", () => sortBy(button.parentNode));
}

document.getElementById("filter").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const row of rows) {
    const words = [...row.querySelectorAll("th, .left")].map((cell) => cell.textContent).join(" ");
    row.hidden = !words.toLowerCase().includes(wanted);
  }
});
