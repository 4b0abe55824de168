// A box for a request or for SQL: suggestions from the corpus, and the cursor at a mistake.

export function addCompletion(box, number) {
  const isSql = box.dataset.complete === "sql";
  const list = Object.assign(document.createElement("ul"), { id: `suggestions-${number}`, role: "listbox", hidden: true });
  box.after(list);
  box.setAttribute("aria-controls", list.id);
  box.setAttribute("aria-autocomplete", "list");
  let [found, chosen, timer, asked] = [[], -1, 0, 0];

  function show(suggestions, index = -1) {
    [found, chosen] = [suggestions, index];
    list.hidden = !found.length;
    list.replaceChildren(...found.map((each, i) => {
      const item = Object.assign(document.createElement("li"), { id: `${list.id}-${i}`, role: "option", ariaSelected: i === chosen });
      item.append(Object.assign(document.createElement("bdi"), { textContent: each.text }), Object.assign(document.createElement("span"), { textContent: each.about }));
      item.addEventListener("pointerdown", (event) => (event.preventDefault(), accept(each)));
      return item;
    }));
    box.setAttribute("aria-activedescendant", list.children[chosen]?.id ?? "");
  }

  function close() {
    clearTimeout(timer);
    asked++;
    show([]);
  }

  function accept({ text, replaces }) {
    const end = box.selectionStart;
    const typed = replaces ? [...box.value.slice(0, end)].slice(-replaces).join("") : "";
    box.setRangeText(text, end - typed.length, end, "end");
    close();
  }

  async function suggest() {
    const [at, turn] = [box.selectionStart, ++asked];
    const values = new URLSearchParams({ before: box.value.slice(0, at), after: box.value.slice(at) });
    for (const corpus of new FormData(box.form).getAll("corpus")) values.append("corpus", corpus);
    if (isSql) values.set("sql", "on");
    const answer = await fetch(`/api/complete?${values}`);
    const suggestions = answer.ok ? await answer.json() : [];
    if (turn === asked) show(suggestions);
  }

  box.addEventListener("input", () => {
    close();
    box.rows = Math.min(20, Math.max(box.rows, box.value.split("\n").length));
    if (!isSql || /[\w.']$/.test(box.value.slice(0, box.selectionStart))) timer = setTimeout(suggest, 120);
  });
  box.addEventListener("blur", close);
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isOpen = box.value.split("{").length > box.value.split("}").length;
    const isRun = event.ctrlKey || event.metaKey || !(isSql || isOpen || event.shiftKey);
    if (event.isComposing) return;
    if (step && found.length) show(found, (Math.max(chosen, -1 * (step > 0)) + step + found.length) % found.length);
    else if (["Enter", "Tab"].includes(event.key) && chosen >= 0) accept(found[chosen]);
    else if (event.key === "Enter" && isRun) box.form.requestSubmit();
    else return void (["Escape", "ArrowLeft", "ArrowRight"].includes(event.key) && close());
    event.preventDefault();
  });

  const error = box.form.querySelector(".error");
  const place = /in the request at line (\d+), column (\d+)/.exec(error?.textContent);
  if (error && !number) box.focus();
  if (place) {
    const lines = box.value.split("\n");
    const at = [...lines.slice(0, place[1] - 1), [...lines[place[1] - 1] ?? ""].slice(0, place[2] - 1).join("")].join("\n").length;
    box.setSelectionRange(at, at + 1);
  }
}
