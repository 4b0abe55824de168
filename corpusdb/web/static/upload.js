// Files dropped anywhere on the page are sent with a bar, since a form shows no progress.
import { fetchPage, watch } from "./progress.js";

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
    const most = form.dataset.mostBytes;
    if ([...input.files].reduce((sum, file) => sum + file.size, 0) > most) {
      return stop(`An upload takes at most ${most / 1e9} GB. The command corpusdb load has no limit.`);
    }
    const request = (sending = new XMLHttpRequest());
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onerror = () => stop("The files could not be sent. A folder must be packed as a .zip first.");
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
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    if (!event.dataTransfer.files.length) return;
    input.files = event.dataTransfer.files;
    form.scrollIntoView({ block: "nearest" });
    form.requestSubmit();
  });
}
