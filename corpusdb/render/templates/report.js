"use strict";
// Each line of a sortable table is a <tbody>.

function sortBy(header) {
  const table = header.closest("table");
  const cell = (body) => body.rows[0].cells[header.cellIndex];
  const bodies = [...table.tBodies];
  const isNumeric = bodies.some((body) => "value" in cell(body).dataset);
  const before = header.getAttribute("aria-sort");
  const isRising = before ? before === "descending" : !isNumeric || header.textContent === "p";
  const sign = isRising ? 1 : -1;
  bodies.sort((a, b) => {
    if (!isNumeric) return sign * cell(a).textContent.trim().localeCompare(cell(b).textContent.trim());
    const [x, y] = [a, b].map((body) => cell(body).dataset.value);
    // Missing values come last either way.
    return (x === "") - (y === "") || sign * (x - y);
  });
  table.append(...bodies);
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", isRising ? "ascending" : "descending");
}

// What is shown follows from the controls alone, so the two cannot disagree.
function follow(controls) {
  const words = controls.querySelector("input").value.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (...parts) => words.every((w) => parts.some((part) => part.textContent.toLowerCase().includes(w)));
  const list = controls.closest(".run")?.querySelector(".rules");
  if (!list) {
    for (const body of controls.closest("section").querySelector(".sortable").tBodies) body.hidden = !hasWords(body);
    return;
  }
  const [level, side, order] = [".level", ".side", ".order"].map((name) => controls.querySelector(name).value);
  const key = order || (level === "outline" ? "order" : "rank");
  const rules = [...list.children].sort((a, b) => a.dataset[key] - b.dataset[key]);
  if (rules.some((rule, index) => rule !== list.children[index])) list.append(...rules);
  for (const rule of rules) {
    const isOfLevel = { outline: rule.dataset.level === "2", significant: "significant" in rule.dataset, all: true }[level];
    const isOfSide = !side || rule.classList.contains(side);
    rule.hidden = !(isOfLevel && isOfSide && hasWords(...rule.querySelectorAll(".statement, .facts > code:first-child")));
  }
  list.classList.toggle("in-outline", level === "outline" && !words.length && !side && !order);
  list.parentElement.querySelector("output").value = rules.filter((rule) => !rule.hidden).length;
}

function followAll() {
  document.querySelectorAll(".controls:has(input)").forEach(follow);
}

// A long sentence scrolls, and its match should be the part in view.
function centreMatches(element) {
  for (const frame of element.querySelectorAll("figure > .scroll:has(.match)")) {
    const middle = (e) => e.getBoundingClientRect().left + e.getBoundingClientRect().width / 2;
    const matches = [...frame.querySelectorAll(".match")].map(middle);
    frame.scrollLeft += (Math.min(...matches) + Math.max(...matches)) / 2 - middle(frame);
  }
}

function reveal(id) {
  const rule = document.getElementById(id);
  if (!rule?.matches(".stated")) return;
  if (rule.hidden) {
    const controls = rule.closest(".run").querySelector(".controls");
    for (const [name, value] of [["input", ""], [".level", "all"], [".side", ""]]) controls.querySelector(name).value = value;
    follow(controls);
  }
  rule.open = true;
  rule.scrollIntoView();
}

// On paper a wide tree goes on in further lines, cut between words.
function cutTrees() {
  const most = 900;
  for (const tree of document.querySelectorAll(".scroll:not(.cut) > .tree")) {
    const { width, height } = tree.viewBox.baseVal;
    if (width <= most) continue;
    const xs = [...tree.querySelectorAll("[data-word]")].map((word) => Number(word.getAttribute("x"))).sort((a, b) => a - b);
    const gaps = [...xs.slice(1).map((x, index) => (x + xs[index]) / 2), width];
    const strips = [];
    const even = Math.min(most, width / Math.ceil(width / most) + 100);
    for (let start = 0; start < width; ) {
      const end = gaps.findLast((x) => x > start && x <= start + even) ?? Math.min(start + most, width);
      const strip = tree.cloneNode(true);
      strip.setAttribute("viewBox", `${start} 0 ${end - start} ${height}`);
      strip.setAttribute("class", "strip");
      strip.setAttribute("width", end - start);
      strip.style = `width: ${(100 * (end - start)) / most}%`;
      strips.push(strip);
      start = end;
    }
    tree.parentElement.classList.add("cut");
    tree.after(...(tree.closest("[dir=rtl]") ? strips.reverse() : strips));
  }
}

async function copy(button) {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link) reveal((link.href.baseVal ?? link.hash).slice(1));
  else if (target.closest(".copy")) copy(target);
  else if (target.closest(".sortable thead th")) sortBy(target.closest("th"));
});
document.addEventListener("toggle", ({ target }) => centreMatches(target), true);
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches(".sortable thead th")) sortBy(target);
});
document.addEventListener("input", ({ target }) => target.closest(".controls") && follow(target.closest(".controls")));
// After Back, the browser refills the controls once this script has run, and sends no event.
addEventListener("pageshow", () => setTimeout(followAll));
addEventListener("beforeprint", cutTrees);

for (const header of document.querySelectorAll(".sortable thead th")) header.tabIndex = 0;
// Where a table has no room, each line becomes a paragraph of named figures.
for (const table of document.querySelectorAll(".scores, .measures, .overview")) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  table.classList.add(names.length > 7 ? "wide" : "medium");
  for (const cell of table.querySelectorAll("td")) cell.dataset.name = names[cell.cellIndex];
}
for (const point of document.querySelectorAll(".run .charts a")) {
  const rule = document.getElementById(point.href.baseVal.slice(1));
  if (rule) {
    const title = document.createElementNS(point.namespaceURI, "title");
    title.textContent = `${rule.dataset.rank}. ${rule.querySelector(".statement:not(.nested)").textContent}`;
    point.prepend(title);
  } else point.replaceWith(...point.childNodes);
}
followAll();
// A study on its own starts with its first rule open.
document.querySelector(".run:has(.controls) .stated:not([hidden]):has(figure)")?.setAttribute("open", "");
reveal(location.hash.slice(1));
