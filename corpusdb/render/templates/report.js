"use strict";
// Each line of a sortable table is a <tbody>, so that a rule moves together with its examples.

function sortBy(header) {
  const table = header.closest("table");
  const cell = (body) => body.rows[0].cells[header.cellIndex];
  const text = (body) => (cell(body).querySelector(":scope > code") ?? cell(body)).textContent.trim();
  const bodies = [...table.tBodies];
  const isNumeric = bodies.some((body) => "value" in cell(body).dataset);
  const isRank = header.cellIndex === 0 || header.textContent === "p";
  const before = header.getAttribute("aria-sort");
  const isRising = before ? before === "descending" : !isNumeric || isRank;
  const sign = isRising ? 1 : -1;
  bodies.sort((a, b) => {
    if (!isNumeric) return sign * text(a).localeCompare(text(b));
    const [x, y] = [a, b].map((body) => cell(body).dataset.value);
    // Missing values come last either way.
    return (x === "") - (y === "") || sign * (x - y);
  });
  arrange(table, bodies);
  header.setAttribute("aria-sort", isRising ? "ascending" : "descending");
  filter(table.closest("section"));
}

function arrange(table, bodies) {
  table.append(...bodies);
  for (const header of table.tHead.rows[0].cells) header.removeAttribute("aria-sort");
}

function filter(section) {
  const table = section.querySelector(".sortable");
  const words = section.querySelector("input")?.value.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const level = Number(section.querySelector(".level")?.value ?? 0);
  const side = section.querySelector(".side")?.value;
  let shown = 0;
  for (const body of table.tBodies) {
    const text = (body.querySelector(".pattern code") ?? body).textContent.toLowerCase();
    // A search looks through every rule, not only the outline.
    const isWanted = words.length ? words.every((word) => text.includes(word)) : !(body.dataset.level < level);
    body.hidden = !isWanted || Boolean(side && !body.classList.contains(side));
    shown += !body.hidden;
  }
  const isOutline = level === 2 && !words.length && !side && !table.querySelector("[aria-sort]");
  table.classList.toggle("in-outline", isOutline);
  const counter = section.querySelector("output");
  if (counter) counter.value = shown;
}

function showLevel(select) {
  const table = select.closest("section").querySelector(".rules");
  const key = (body) => (select.value === "2" ? body.dataset.order : body.rows[0].cells[0].dataset.value);
  arrange(table, [...table.tBodies].sort((a, b) => key(a) - key(b)));
}

function toggle(body, isOpen = body.rows[1].hidden) {
  body.rows[1].hidden = !isOpen;
  body.querySelector(".open").setAttribute("aria-expanded", isOpen);
  if (isOpen) centreMatches(body);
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
  const body = document.getElementById(id);
  if (!body?.matches(".rules tbody")) return;
  body.hidden = false;
  toggle(body, true);
  body.scrollIntoView();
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
  else if (target.closest(".rule")) toggle(target.closest("tbody"));
});
document.addEventListener("toggle", ({ target }) => centreMatches(target), true);
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches(".sortable thead th")) sortBy(target);
});
document.addEventListener("input", ({ target }) => {
  if (target.matches(".level")) showLevel(target);
  filter(target.closest("section"));
});

for (const header of document.querySelectorAll(".sortable thead th")) header.tabIndex = 0;
for (const point of document.querySelectorAll(".charts a")) {
  const rule = document.getElementById(point.href.baseVal.slice(1));
  if (rule) {
    const title = document.createElementNS(point.namespaceURI, "title");
    title.textContent = `${rule.rows[0].cells[0].textContent}. ${rule.querySelector("code").textContent}`;
    point.prepend(title);
  } else point.replaceWith(...point.childNodes);
}
for (const table of document.querySelectorAll(".rules")) {
  filter(table.closest("section"));
  // The most significant rule of the outline starts open.
  const p = (body) => Number(body.rows[0].lastElementChild.dataset.value);
  const [first] = [...table.querySelectorAll('[data-level="2"]')].sort((a, b) => p(a) - p(b));
  if (first.querySelector("figure")) toggle(first, true);
}
reveal(location.hash.slice(1));
