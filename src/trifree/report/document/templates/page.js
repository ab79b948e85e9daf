// The page draws and filters. Every number and position in it was worked out in Python.
const report = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
  }
  for (const child of children.flat(3)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// The address holds every filter, so that Back and shared links restore the view.
const address = () => new URLSearchParams(location.hash.slice(1));

function addressWith(changes) {
  const next = address();
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    for (const value of [values].flat()) if (value) next.append(key, value);
  }
  return `#${next}`;
}

function go(changes) {
  history.pushState(null, "", addressWith(changes));
  keepingPlace(refresh);
}

// What the reader is looking at stays where it is, though what lies above it may shrink or grow.
function keepingPlace(redraw) {
  const tops = () => new Map([...document.querySelectorAll("main :is(h2, figure)")].map((node) =>
    [node.id + node.className || node.textContent, node.getBoundingClientRect().top]));
  const passed = [...tops()].filter(([, top]) => top < innerHeight / 2);
  redraw();
  const now = tops();
  const [key, top] = passed.findLast(([key]) => now.has(key)) ?? [];
  if (key) scrollBy(0, now.get(key) - top);
}

// A link that changes the address. With a modifier key it opens as any link does.
function link(changes, text, after = () => {}) {
  const onclick = (event) => {
    event.currentTarget.href = addressWith(changes);
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
    after();
  };
  return html("a", { href: addressWith(changes), onclick }, text);
}

function menu(label, key, options, current, resets = {}) {
  const onchange = (event) => go({ ...resets, [key]: event.target.value });
  const items = options.map(([value, text]) => html("option", { value, selected: value === current }, text));
  return html("label", {}, html("span", {}, label), html("select", { onchange, "aria-label": label, "data-key": key }, items));
}

// An element that is drawn again whenever one of its keys changes in the address.
const drawings = new WeakMap();
function following(keys, node, draw) {
  let drawn;
  const update = () => {
    const wanted = JSON.stringify(keys.map((key) => address().getAll(key)));
    if (wanted !== drawn) node.replaceChildren(...[draw()].flat(3).filter(Boolean));
    drawn = wanted;
  };
  node.dataset.follows = "";
  drawings.set(node, update);
  update();
  return node;
}

function caption(block, folder, formats) {
  const files = Object.entries(block.saved ? formats : {});
  const links = files.map(([text, suffix]) => html("a", { class: "file", href: `${folder}/${block.name}.${suffix}` }, text));
  const [, title, rest] = block.caption.match(/^(.{0,80}?\.(?= |$))?(.*)/s); // a short first sentence
  return html("figcaption", {}, title && html("b", {}, title), rest, " ", links);
}

const BLOCKS = {
  Code: (block) => html("pre", {}, block.text),
  Bullets: ({ items, warning }) =>
    items.length > 0 && html("ul", { class: warning && "warning" }, items.map((item) => html("li", {}, item))),
  Topics: ({ items, definitions }) =>
    html("dl", { class: definitions ? "terms" : "topics" },
      Object.entries(items).map(([topic, text]) => html("div", {}, html("dt", {}, topic), html("dd", {}, text)))),
  Section: (block, context) =>
    html("section", {}, html(`h${context.depth}`, {}, block.title),
      drawBlocks(block.blocks, { ...context, depth: context.depth + 1 })),
  SideBySide: (block, context) =>
    html("div", { class: "sides" }, [block.left, block.right].map((side) => html("div", {}, drawBlocks(side, context)))),
  ReportTable: drawTable,
  Chart: drawChart,
  Explorer: drawExplorer,
};

// The context has the headings' depth, and within an explorer the choice of solvers and cases.
const drawBlocks = (blocks, context) =>
  blocks.map((block) => (typeof block === "string" ? html("p", {}, block) : BLOCKS[block.kind](block, context)));

const headings = () => [...document.querySelectorAll("main h2")];
const showSection = () =>
  headings().find((heading) => heading.textContent === address().get("section"))?.scrollIntoView();

function measure() {
  const bar = document.querySelector(".filters"); // headings stop below it
  bar?.parentNode.style.setProperty("--filters", `${bar.offsetHeight}px`);
  markWideTables();
}

function refresh() {
  const focused = document.activeElement.dataset.key;
  for (const node of document.querySelectorAll("[data-follows]")) if (node.isConnected) drawings.get(node)();
  const titles = headings().map((heading) => heading.textContent);
  document.querySelector("nav").replaceChildren(...titles.map((title) => link({ section: title }, title, showSection)));
  if (focused) document.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  showCase();
  measure();
}

function start() {
  fill(document.querySelector("main"), {}, drawBlocks(report.blocks, { depth: 2, shows: () => true }));
  refresh();
  showSection();
  addEventListener("popstate", refresh);
  addEventListener("resize", measure);
}
