// The page works without this. It adds live figures, dropping a file, and results in place.
const byId = (id) => document.getElementById(id);

async function fetchPart(id, options) {
  // Without the credentials that an address may hold, which fetch refuses.
  const reply = await fetch(location.origin + location.pathname + location.search, options);
  const text = await reply.text();
  const part = new DOMParser().parseFromString(text, "text/html").getElementById(id);
  if (!part) throw new Error(text.startsWith("{") ? JSON.parse(text).error.message : reply.statusText);
  return part;
}

const PATIENCE = 10_000;
let answeredAt = new Date();

async function refresh() {
  const shown = byId("figures");
  if (byId("live").checked && !document.hidden) {
    try {
      const fresh = await fetchPart("figures", { signal: AbortSignal.timeout(PATIENCE) });
      const summaries = (part) => [...part.querySelectorAll("summary")];
      const open = summaries(shown).filter((each) => each.parentNode.open).map((each) => each.textContent);
      for (const each of summaries(fresh)) each.parentNode.toggleAttribute("open", open.includes(each.textContent));
      // Part by part, so that a screen reader keeps its place in what has not changed.
      const focused = document.activeElement;
      update(shown, fresh);
      if (!focused.isConnected) focusAgain(focused);
      answeredAt = new Date();
      byId("stale").textContent = "";
    } catch {
      const time = answeredAt.toLocaleTimeString();
      byId("stale").textContent ||= `The server has not answered since ${time}, so these figures are old.`;
    }
  }
  setTimeout(refresh, 5000);
}

function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const isAlike = old.cloneNode().isEqualNode(fresh.cloneNode()) && old.childNodes.length === fresh.childNodes.length;
  if (!isAlike) return old.replaceWith(fresh);
  const children = [...fresh.childNodes];
  [...old.childNodes].forEach((child, at) => update(child, children[at]));
}

function focusAgain(old) {
  const name = (element) => element.getAttribute("aria-label") ?? element.textContent;
  const alike = [...byId("figures").querySelectorAll(old.tagName)];
  (byId(old.id) ?? alike.find((each) => name(each) === name(old)))?.focus({ preventScroll: true });
}

const form = document.querySelector("#try form");
const picker = form.elements.image;

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("tried").textContent = picker?.files.length ? "Describing the image…" : "Checking…";
  try {
    const body = new FormData(form);
    body.set("alone", "true");
    // A model may take minutes over an image.
    const signal = picker?.files.length ? null : AbortSignal.timeout(PATIENCE);
    const result = await fetchPart("tried", { method: "POST", body, signal });
    byId("tried").replaceChildren(...result.childNodes);
  } catch (error) {
    const cause = error.name === "TimeoutError" ? "the server does not answer" : error.message;
    byId("tried").textContent = `That did not work: ${cause}`;
  }
});

if (picker) {
  // An image wins over the text, so typing again takes it away.
  form.elements.text.addEventListener("input", () => (picker.value = ""));
  for (const name of ["dragover", "drop"]) {
    byId("try").addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (name === "drop") {
        picker.files = event.dataTransfer.files;
        form.requestSubmit();
      }
    });
  }
}

byId("live-switch").hidden = false;
setTimeout(refresh, 5000);
