// Positions run from 0 to 1000. They are drawn as percentages, so charts fit any width.
const DASHES = { "-": null, "--": "7 4", ":": "1.5 4", "-.": "9 4 1.5 4" };
const MARKERS = {
  o: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", s: "M-3.5-3.5h7v7h-7z", "^": "M0-5 4.7 3.5h-9.4z",
  D: "M0-5 5 0 0 5-5 0z", v: "M0 5 4.7-3.5h-9.4z", P: "M-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
  "*": "M0-6 1.6-1.6 6 0 1.6 1.6 0 6-1.6 1.6-6 0-1.6-1.6z", "<": "M-5 0 3.5 4.7v-9.4z", ">": "M5 0-3.5 4.7v-9.4z",
  X: "M-4.5-2.5-2.5-4.5 0-2 2.5-4.5 4.5-2.5 2 0 4.5 2.5 2.5 4.5 0 2-2.5 4.5-4.5 2.5-2 0z",
};
const across = (position) => `${position / 10}%`;
const down = (position) => across(1000 - position);
const marker = (shape, x, y) => MARKERS[shape] && svg("svg", { x, y }, svg("path", { class: "marker", d: MARKERS[shape] }));
const tooltip = document.body.appendChild(html("div", { role: "tooltip", hidden: true }));

function swatch([colour, shape, dashes]) {
  return svg("svg", { class: "swatch series", style: `--colour:${colour}`, "aria-hidden": "true" },
    svg("path", { class: "line", d: "M0 6h30", "stroke-dasharray": DASHES[dashes] }), marker(shape, 15, 6));
}

function swatchOf(name) {
  const styles = report.styles.find((each) => Object.hasOwn(each, name));
  return styles && swatch(styles[name]);
}

function drawLine([name, kind, x, y], index, [colour, shape, dashes]) {
  const step = (i) => (kind !== "line" ? `H${x[i]}V${1000 - y[i]}` : `L${x[i]} ${1000 - y[i]}`);
  const d = `M${x[0]} ${1000 - y[0]}${x.map((_, i) => step(i)).join("")}`;
  // A few markers, staggered so that lines which coincide still show theirs.
  const spacing = kind === "steps" || (x.length > 12 && kind === "line") ? Math.ceil(x.length / 4) : 1;
  const marked = (i) => (kind === "trace" ? i === x.length - 1 : i % spacing === (3 * index) % spacing);
  return svg("g", { class: "series", style: `--colour:${colour}`, "data-name": name },
    kind !== "points" && svg("svg", { viewBox: "0 0 1000 1000", preserveAspectRatio: "none" },
      svg("path", { class: "line", d, "stroke-dasharray": DASHES[dashes] }), svg("path", { class: "reach", d })),
    x.map((_, i) => marked(i) && marker(shape, across(x[i]), down(y[i]))));
}

function rule(axis, position, kind) {
  const [x, y] = [across(position), down(position)];
  return svg("line", { class: kind, ...(axis === "x" ? { x1: x, x2: x, y1: 0, y2: "100%" } : { x1: 0, x2: "100%", y1: y, y2: y }) });
}

function guideLabel([axis, position, text]) {
  const place = axis === "y" ? { x: 4, y: down(position), dy: position > 900 ? 14 : -5 }
    : { x: across(position), y: 22, dx: -4, "text-anchor": "end" };
  return svg("text", { class: "note", ...place }, text);
}

function drawPanel(panel, styles, drawn) {
  const margin = Math.max(...panel.y.ticks.map(([, text]) => text.length), 2);
  return html("div", { class: "panel", style: `--margin:${margin + 1}ch` },
    panel.title && html("div", { class: "panel-title" }, panel.title),
    html("div", { class: "y-title" }, panel.y.title),
    svg("svg", { class: "plot" },
      ["x", "y"].map((axis) => panel[axis].ticks.map(([position]) => rule(axis, position, "grid"))),
      panel.guides.map(([axis, position]) => rule(axis, position, "guide")),
      panel.y.ticks.map(([position, text]) => svg("text", { class: "tick", x: -6, y: down(position), dy: 4 }, text)),
      panel.lines.map((line, index) => drawn.includes(line[0]) && drawLine(line, index, styles[line[0]])),
      panel.guides.map(guideLabel)),
    html("div", { class: "x-axis" },
      html("div", {}, panel.x.ticks.map(([position, text]) => html("span", { class: "tick", style: `left:${across(position)}` }, text))),
      panel.x.title));
}

// Pointing at a line, or at its entry in the legend, names it and dims the others.
function point(event) {
  const name = event.type === "pointerleave" ? undefined : event.target.closest("[data-name]")?.dataset.name;
  for (const node of event.currentTarget.querySelectorAll("[data-name]"))
    node.classList.toggle("dim", name !== undefined && node.dataset.name !== name);
  tooltip.hidden = name === undefined || !event.target.closest(".plot");
  if (tooltip.hidden) return;
  event.currentTarget.append(tooltip);
  tooltip.textContent = name;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 8))}px`;
  tooltip.style.top = `${event.clientY - tooltip.offsetHeight - 10}px`;
}

function drawChart(chart, context) {
  const styles = report.styles[chart.styles];
  const lines = [...new Set(chart.panels.flatMap((panel) => panel.lines.map(([name]) => name)))].filter(context.shows);
  if (!lines.length) return null;
  const first = chart.first.length && !context.chosen ? lines.filter((name) => chart.first.includes(name)) : lines;
  const key = `${chart.name}.lines`;
  const leave = (event) => event.pointerType === "touch" || point(event);
  const figure = html("figure", { class: "chart", id: chart.name, onpointermove: point, onpointerdown: point, onpointerleave: leave });
  return following([key], figure, () => {
    const all = address().has(key);
    const drawn = all ? lines : first;
    const toggle = html("button", { onclick: () => go({ [key]: all ? "" : "all" }), "data-key": key }, all ? "Fewer lines" : `All ${lines.length} lines`);
    return [
      caption(chart, "figures", { PDF: "pdf", SVG: "svg" }),
      html("div", { class: "legend" }, drawn.map((name) => html("span", { "data-name": name }, swatch(styles[name]), name)),
        first.length < lines.length && toggle),
      html("div", { class: "panels", role: "img", "aria-label": chart.alt }, chart.panels.map((panel) => drawPanel(panel, styles, drawn))),
    ];
  });
}
