// Every page works from its address alone. This adds what a form cannot do.
import { addCompletion } from "./completion.js";
import { fetchPage, watch } from "./progress.js";
import { addUpload } from "./upload.js";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const addressOf = (form) => {
  const values = [...new FormData(form)].filter(([, value]) => value !== "");
  return Object.assign(new URL(form.getAttribute("action") ?? location.pathname, location), { search: new URLSearchParams(values) }).href;
};

async function partOf(address, id) {
  const page = await fetchPage(address);
  return page.getElementById(id) ?? page.querySelector("main, p");
}

async function wait(form) {
  await watch(form.dataset.job, form.querySelector("progress"), form.querySelector("h1"));
  // Cancel is already on its way to the answer.
  if (form.ariaBusy) return;
  // A file is saved, and leaves this page as it is.
  for (const saved of all("[data-saved]")) [saved.hidden, form.hidden] = [false, true];
  location.reload();
}

// In a large corpus the first matches come at once, and their number follows.
async function addTotal(link) {
  link.textContent = link.dataset.count;
  let answer;
  // Asked for as a page, the count is stopped once nobody waits for it.
  do answer = await fetch(link.href, { headers: { Accept: "text/html" } });
  while (answer.status === 202);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  link.replaceWith("stopped");
  for (const part of all("[data-counted]")) part.replaceChildren(...(page.getElementById(part.id) ?? part).childNodes);
  if (document.querySelector("#results[data-counted]")) prepareTrees();
}

// Query by example: the page follows each tick, and keeps its focus and scrolling.
let latest;
async function follow(address) {
  latest = address;
  history.replaceState(null, "", address);
  const page = await partOf(address, "page");
  if (address !== latest) return;
  const [focus, left] = [document.activeElement.id, document.getElementById("tree").scrollLeft];
  document.getElementById("page").replaceWith(page);
  prepareTrees();
  document.getElementById("tree").scrollLeft = left;
  document.getElementById(focus)?.focus({ preventScroll: true });
}

function pick(target) {
  const { word, arc } = target.dataset;
  const path = `/sentence/${target.closest("[data-sentence]").dataset.sentence}`;
  const added = word ? [word, `${word}.upos`] : [`${arc}.deprel`];
  const isHere = location.pathname === path;
  const values = new URLSearchParams(isHere ? location.search : "");
  const picks = values.getAll("pick");
  const own = picks.filter((each) =>
    word ? each.split(".")[0] === word && !/\.(head|deprel)$/.test(each) : [...added, `${arc}.head`].includes(each));
  values.delete("pick");
  for (const each of own.length ? picks.filter((p) => !own.includes(p)) : [...picks, ...added]) values.append("pick", each);
  if (isHere) follow(`${path}?${values}`);
  else location.href = `${path}?${values}`;
}

function prepareTrees() {
  for (const part of all("#tree [data-word], #tree [data-arc]")) {
    part.id = part.dataset.word ? `word-${part.dataset.word}` : `arc-${part.dataset.arc}`;
    part.tabIndex = 0;
    part.setAttribute("role", "button");
    if (part.dataset.arc) part.ariaPressed = ["deprel", "head"].some((key) => document.getElementById(`pick-${part.dataset.arc}.${key}`)?.checked);
    part.closest("svg").setAttribute("role", "group");
  }
  // The report's script, which every page loads, also copies and cuts long trees for print.
  centreMatches(document);
}

const PICKABLE = "[data-sentence] :is([data-word], [data-arc])";
document.addEventListener("click", (event) => {
  const part = event.target.closest(PICKABLE);
  if (part) pick(part);
  if (event.target.closest("[data-back]") && document.referrer) {
    event.preventDefault();
    history.back();
  }
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if ((key === "Enter" || key === " ") && target.matches(PICKABLE)) {
    event.preventDefault();
    pick(target);
  } else if (key === "/" && !target.matches("input, textarea, select")) {
    const box = document.querySelector("textarea, input[type=search]");
    if (box) event.preventDefault();
    box?.focus();
  }
});
document.addEventListener("change", ({ target: { form } }) => {
  if (form?.matches("[data-live]")) follow(addressOf(form));
  if (form?.matches("[data-at-once]")) form.requestSubmit();
});
// Keys name the nodes of the request that they were chosen for.
document.addEventListener("input", ({ target }) => {
  if (target.matches(".ask textarea")) for (const key of all("[name=by]", target.form)) key.remove();
});
// An address is shorter without the blanks, and a second click must not start the work again.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  if (form.method === "get" && !event.submitter?.name) {
    event.preventDefault();
    location.href = addressOf(form);
  } else if (form.ariaBusy) event.preventDefault();
  else form.ariaBusy = "true";
});
// After Back, the controls say again what the page shows.
addEventListener("pageshow", () => {
  for (const form of all("form")) form.ariaBusy = null;
  for (const form of all("[data-at-once], [data-live]")) form.reset();
});

all("[data-job]").forEach(wait);
all("[data-count]").forEach(addTotal);
all("[data-complete]").forEach(addCompletion);
all(".upload").forEach(addUpload);
prepareTrees();

// A rule's sentences are fetched when it is opened, and the address remembers which that was.
for (const details of all("[data-part]")) {
  details.addEventListener("toggle", async () => {
    if (!details.open) return;
    history.replaceState(null, "", `#${details.id}`);
    details.lastElementChild.replaceWith(await partOf(details.dataset.part, "part"));
    details.lastElementChild.removeAttribute("id");
    prepareTrees();
  });
  details.open = location.hash === `#${details.id}`;
}
