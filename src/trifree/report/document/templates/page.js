const byName = new Intl.Collator("en", { numeric: true }).compare;

function numberIn(cell) {
  const text = cell.dataset.v ?? cell.textContent;
  return parseFloat(text.replaceAll(",", "").replace("inf", "Infinity"));
}

for (const figure of document.querySelectorAll("figure.table")) {
  const body = figure.querySelector("tbody");
  const filter = figure.querySelector("input");
  const more = figure.querySelector(".more");
  const heads = [...figure.querySelectorAll("th")];
  const rows = [...body.rows].map((element) => ({ element }));
  let limit = Number(figure.dataset.page);

  function matches(row, word) {
    row.text ??= [...row.element.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    return row.text.includes(word);
  }

  function show() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = rows.filter((row) => words.every((word) => matches(row, word)));
    const shown = document.createDocumentFragment();
    body.replaceChildren();
    for (const { element } of found.slice(0, limit)) {
      element.hidden = false;
      shown.append(element);
    }
    figure.querySelector("output").value = `${shown.childElementCount} of ${found.length} rows`;
    body.append(shown);
    more.hidden = found.length <= limit;
  }

  function sortBy(head) {
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    const numeric = "numeric" in head.dataset;
    for (const other of heads) other.ariaSort = null;
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    for (const row of rows) {
      const cell = row.element.cells[head.cellIndex];
      row.key = numeric ? numberIn(cell) : cell.textContent;
    }
    // Rows without a value come last, whichever way the column is sorted.
    rows.sort((a, b) =>
      numeric ? isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) : sign * byName(a.key, b.key),
    );
    show();
  }

  for (const head of heads) head.onclick = () => sortBy(head);
  filter.oninput = show;
  more.onclick = () => {
    limit *= 4;
    show();
  };
  show();
}
