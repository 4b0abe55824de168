// Files dropped anywhere on the page are sent with a bar, since a form shows no progress.
import { fetchPage, watch } from "./progress.js";

// The files under a dropped entry. Hidden folders, such as .git, are not read.
async function filesIn(entry) {
  if (entry.isFile) return [entry];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const each of some) if (!each.name.startsWith(".")) found.push(...(await filesIn(each)));
  }
  return found;
}

async function usefulFiles(folder) {
  const entries = new Map((await filesIn(folder)).map((entry) => [entry.fullPath.slice(1), entry]));
  const body = new URLSearchParams({ paths: [...entries.keys()].join("\n") });
  const paths = await (await fetch("/api/useful", { method: "POST", body })).json();
  if (!paths.length) throw new Error(`${folder.name} holds no CoNLL-U, DISRPT or RST file.`);
  return Promise.all(paths.map(async (path) => new File([await new Promise((...ends) => entries.get(path).file(...ends))], path)));
}

export function addUpload(form) {
  const [input, bar, label, cancel, error] = ["[type=file]", "progress", "output", "[type=button]", ".error"].map((s) => form.querySelector(s));
  let sending;

  function stop(message = "") {
    sending = null;
    label.textContent = "";
    bar.hidden = cancel.hidden = true;
    Object.assign(error, { textContent: message, hidden: !message });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (sending) return;
    const { mostBytes, mostFiles } = form.dataset;
    if (input.files.length > mostFiles || [...input.files].reduce((sum, file) => sum + file.size, 0) > mostBytes) {
      return stop(`An upload takes at most ${mostBytes / 1e9} GB and ${mostFiles} files. The command corpusdb load has no limit.`);
    }
    const request = (sending = new XMLHttpRequest());
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onerror = () => stop("The files could not be sent.");
    request.onabort = () => stop();
    request.onload = async () => {
      let page = request.response;
      if (request.status === 202) {
        const job = request.responseURL;
        sending = { abort: () => fetch(`${job}/cancel`, { method: "POST" }) };
        await watch(job, bar, label);
        page = await fetchPage(job);
      }
      // A refusal is told here, so that the files stay chosen while the options are changed.
      stop(page?.querySelector(".error:not([hidden])")?.textContent ?? (request.status >= 400 ? request.statusText : ""));
      if (error.hidden) location.href = request.responseURL;
      else form.querySelector("details").open = true;
    };
    request.open("POST", form.getAttribute("action"));
    request.responseType = "document";
    request.setRequestHeader("Accept", "text/html");
    request.send(new FormData(form));
    bar.hidden = cancel.hidden = false;
    error.hidden = true;
  });
  cancel.addEventListener("click", () => sending?.abort());
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    form.classList.remove("over");
    // The items can be read only now, before anything is awaited.
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    if (!dropped.length || sending) return;
    form.scrollIntoView({ block: "nearest" });
    const chosen = new DataTransfer();
    try {
      for (const [entry, file] of dropped) for (const each of entry?.isDirectory ? await usefulFiles(entry) : [file]) chosen.items.add(each);
    } catch (failure) {
      return stop(failure.message);
    }
    input.files = chosen.files;
    form.requestSubmit();
  });
}
