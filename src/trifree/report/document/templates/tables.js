const PAGE_ROWS = 30;
const byName = new Intl.Collator("en", { numeric: true }).compare;
const textAt = (column, row) => column.texts[column.cells[row]];
const titled = (table, title) => table.columns.find((column) => column.title === title);

// A table that fits has its headings stick to the window. A wider one scrolls in its own box.
function markWideTables() {
  const boxes = [...document.querySelectorAll(".scroll")];
  const wide = boxes.map((box) => box.firstChild.offsetWidth > box.offsetWidth + 1);
  boxes.forEach((box, index) => box.classList.toggle("wide", wide[index]));
}

function sortedRows(rows, column, sign) {
  const number = (row) => (column.values ? parseFloat(column.values[row]) : parseFloat(textAt(column, row).replaceAll(",", "")));
  const keyed = rows.map((row) => [column.numeric ? number(row) : textAt(column, row), row]);
  // Rows without a value come last, whichever way the column is sorted.
  keyed.sort(([a], [b]) => (column.numeric ? isNaN(a) - isNaN(b) || sign * (a - b) : sign * byName(a, b)));
  return keyed.map(([, row]) => row);
}

const definitionOf = (title) => new Map(report.terms.flatMap(Object.entries)).get(title.replace(/ \(.*/, ""));

function drawHead(columns, sortKey) {
  const groups = columns.map(({ title }) => (title.includes(": ") ? title.split(": ")[0] : ""));
  const spans = [];
  groups.forEach((group, index) => (index && group === groups[index - 1] ? spans.at(-1).size++ : spans.push({ group, size: 1 })));
  const groupCell = ({ group, size }) => html(group ? "th" : "td", { colspan: size, class: group && "group" }, group);
  const cell = (column, index) => {
    const text = column.title.slice(groups[index] ? groups[index].length + 2 : 0);
    const sorted = { [`+${column.title}`]: "ascending", [`-${column.title}`]: "descending" }[address().get(sortKey)];
    const onclick = () => go({ [sortKey]: (sorted === "ascending" ? "-" : "+") + column.title });
    const title = definitionOf(text.replace(/^95% .*/, "95% interval"));
    return html("th", { class: column.numeric && "number", "aria-sort": sorted, scope: "col" },
      html("button", { onclick, title, "data-key": sortKey + column.title }, text));
  };
  return html("thead", {}, groups.some(Boolean) && html("tr", {}, spans.map(groupCell)), html("tr", {}, columns.map(cell)));
}

function drawCell(column, row, context) {
  const text = textAt(column, row);
  const opens = /case$/i.test(column.title) && context.cases?.has(text);
  const kind = column.numeric ? "number" : text.length > 52 ? "long prose" : text.length > 16 && "long";
  return html("td", { class: kind }, column.title === "Solver" && swatchOf(text),
    opens ? link({ case: text }, text.split(/(?<=[,:])/).map((piece) => [piece, html("wbr", {})])) : column.bold.includes(row) ? html("b", {}, text) : text);
}

function drawTable(table, context) {
  const [solvers, cases] = [titled(table, "Solver"), titled(table, "Case")];
  const inScope = [...table.columns[0].cells.keys()].filter((row) =>
    (!solvers || context.shows(textAt(solvers, row))) && (!cases || !context.cases || context.cases.has(textAt(cases, row))));
  const columns = table.columns.filter((column) => context.shows(column.title) && column.title !== context.omit);
  if (!inScope.length || columns.length < Math.min(2, table.columns.length)) return null;

  const key = (title) => `${context.prefix ?? ""}${table.name}.${title}`;
  const offered = (column) => [...new Set(inScope.map((row) => textAt(column, row)))].sort(byName);
  const filters = columns.filter((column) =>
    table.columns[0].cells.length > PAGE_ROWS && !context.omit && !column.numeric && column.texts.length > 1 &&
    (column === cases || column.texts.length <= Math.min(60, column.cells.length / 2) && column.title !== "Reason"));
  const figure = html("figure", { class: "table", id: (context.prefix ?? "") + table.name });

  const draw = () => following(["sort", "rows", ...filters.map((column) => column.title)].map(key), figure, () => {
    const picked = new Map(filters.map((column) => [column, address().get(key(column.title)) ?? ""]));
    let rows = inScope.filter((row) => filters.every((column) => !picked.get(column) || textAt(column, row) === picked.get(column)));
    const sort = address().get(key("sort")) ?? "";
    if (titled(table, sort.slice(1))) rows = sortedRows(rows, titled(table, sort.slice(1)), sort[0] === "-" ? -1 : 1);
    const limit = Number(address().get(key("rows"))) || (context.omit ? Infinity : PAGE_ROWS);
    const body = rows.slice(0, limit).map((row) => html("tr", {}, columns.map((column) => drawCell(column, row, context))));
    const box = html("div", { class: "scroll" }, html("table", {}, drawHead(columns, key("sort")), html("tbody", {}, body)));
    const menus = filters.map((column) => {
      const values = new Set([...offered(column), picked.get(column)].filter(Boolean));
      return menu(column.title, key(column.title), [["", "All"], ...[...values].map((x) => [x, x])], picked.get(column));
    });
    const count = html("output", {}, `${body.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} rows`);
    const more = html("button", { onclick: () => go({ [key("rows")]: limit + 100 }), "data-key": key("rows") }, "Show more");
    return [
      caption(table, "tables", { CSV: "csv", LaTeX: "tex" }),
      menus.length > 0 && html("div", { class: "menus" }, menus),
      box,
      (menus.length > 0 || rows.length > limit) && html("div", { class: "more" }, rows.length > limit && more, count),
    ];
  });
  if (!table.folded) return draw();
  // A folded table is drawn when it is opened, and opens by itself if the address filters it.
  const open = [...address().keys()].some((name) => name.startsWith(key("")));
  const ontoggle = (event) => {
    if (!figure.isConnected) event.target.append(draw());
    markWideTables();
  };
  return html("details", { open, ontoggle }, html("summary", {}, table.folded));
}
