let explorer;
const dialog = document.body.appendChild(html("dialog", { "aria-labelledby": "case-title" }));
dialog.oncancel = () => go({ case: "" });
dialog.onclick = (event) => event.target === dialog && go({ case: "" });

// What the address selects. Anything that this report lacks falls back to the default.
function selection() {
  const asked = address();
  const part = explorer.parts[asked.get("part") - 1] ?? explorer.parts[0];
  const scope = part.scopes.find(({ key }) => key === asked.get("instances")) ?? part.scopes[0];
  const chosen = part.solvers.filter((name) => asked.getAll("solver").includes(name));
  // Of the views that hold the most of the chosen solvers, the last one has the most cases.
  const held = (view) => view.solvers.filter((name) => chosen.includes(name)).length;
  const widest = chosen.length ? scope.views.reduce((best, view) => (held(view) >= held(best) ? view : best)) : scope.views[0];
  return { part, scope, chosen, view: scope.views[asked.get("shared") - 1] ?? widest };
}

function solverPicker({ part, chosen }, open) {
  const box = (name) => {
    const onchange = () => go({ shared: "", solver: part.solvers.filter((each) => chosen.includes(each) !== (each === name)) });
    return html("label", {}, html("input", { type: "checkbox", checked: chosen.includes(name), onchange, "data-key": `solver ${name}` }), swatchOf(name), name);
  };
  const all = html("button", { onclick: () => go({ solver: "", shared: "" }), disabled: !chosen.length }, "Show all solvers");
  return html("details", { class: "picker", open },
    html("summary", {}, chosen.length ? `${chosen.length} of ${part.solvers.length} solvers` : "All solvers"),
    html("div", {}, part.solvers.map(box), all));
}

function drawFilters(bar) {
  const now = selection();
  const numbered = (items) => items.map((item, index) => [String(index + 1), item.title]);
  const number = (items, item) => String(items.indexOf(item) + 1);
  const scrolled = bar.querySelector(".picker > div")?.scrollTop;
  queueMicrotask(() => bar.querySelector(".picker > div").scrollTo(0, scrolled));
  return [
    explorer.parts.length > 1 &&
      menu("Comparison", "part", numbered(explorer.parts), number(explorer.parts, now.part), { instances: "", solver: "", shared: "" }),
    menu("Instances", "instances", now.part.scopes.map(({ key, title }) => [key, title]), now.scope.key, { shared: "" }),
    solverPicker(now, bar.querySelector(".picker")?.open),
    now.scope.views.length > 1 && menu("Shared cases", "shared", numbered(now.scope.views), number(now.scope.views, now.view)),
  ];
}

function drawViews(context) {
  const { part, scope, chosen, view } = selection();
  const hidden = new Set(chosen.length ? part.solvers.filter((name) => !chosen.includes(name)) : []);
  const cases = new Set(scope.cases);
  const narrowed = { ...context, cases, chosen: chosen.length > 0, shows: (name) => !hidden.has(name) };
  const sections = drawBlocks([...view.blocks, ...part.blocks], narrowed);
  const absent = chosen.filter((name) => !view.solvers.includes(name));
  const warning = BLOCKS.Bullets({ warning: true, items: absent.map((name) => `${name} did not run all of these cases, and is not ranked here.`) });
  return [warning, sections.filter((section) => section.querySelector("figure, details"))];
}

function drawExplorer(block, context) {
  explorer = block;
  const keys = ["part", "instances", "solver", "shared"];
  const bar = html("div", { class: "filters" });
  const closePicker = () => bar.querySelector(".picker").removeAttribute("open");
  addEventListener("pointerdown", (event) => event.target.closest(".picker") || closePicker());
  addEventListener("keydown", (event) => event.key === "Escape" && closePicker());
  return html("div", { class: "explorer" },
    following(keys, bar, () => drawFilters(bar)), following(keys, html("div", {}), () => drawViews(context)));
}

const allBlocks = (blocks) => blocks.flatMap((block) => [block, ...allBlocks(block.blocks ?? [])]);

function showCase() {
  if (!explorer) return;
  const { part, chosen } = selection();
  const [name, cases] = [address().get("case"), part.scopes[0].cases];
  const index = cases.indexOf(name);
  if (index < 0) return dialog.close();
  if (dialog.open && dialog.dataset.case === name) return;
  dialog.dataset.case = name;
  const context = { shows: () => true, cases: new Set([name]), omit: "Case", prefix: "case-" };
  const [facts, runs] = allBlocks(part.blocks).filter((block) => part.details.includes(block.name))
    .map((table) => drawTable({ ...table, folded: "", saved: false }, context));
  const step = (label, text, target) =>
    html("button", { "aria-label": label, disabled: !target, onclick: () => go({ case: target }) }, text);
  const chart = Object.hasOwn(part.charts, name) && part.charts[name];
  dialog.replaceChildren(html("div", {},
    html("div", { class: "case-head" }, html("h2", { id: "case-title" }, name),
      step("Previous case", "←", cases[index - 1]), step("Next case", "→", cases[index + 1]),
      html("button", { onclick: () => go({ case: "" }), autofocus: true }, "Close")),
    facts, chart && drawChart({ ...chart, first: chosen.length ? chosen : chart.first }, context), runs));
  if (!dialog.open) dialog.showModal();
}
