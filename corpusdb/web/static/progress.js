// Resolves when a job has ended. The server holds each answer back for a moment.
export async function watch(job, bar, label) {
  for (;;) {
    const { ended, description, share, seconds } = await (await fetch(`${job}/progress`)).json();
    if (ended) return;
    label.textContent = `${description || "Working"}… ${seconds} s`;
    if (share) bar.value = share;
    else bar.removeAttribute("value");
  }
}

export async function fetchPage(address) {
  return new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
}
