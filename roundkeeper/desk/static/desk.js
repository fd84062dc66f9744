// Conveniences only: every page works without this file. A page may be patched, so handlers stand on the document.
"use strict";

const PREVIEW_DELAY_MS = 250;
const all = (selector) => document.querySelectorAll(selector);

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

function showButtons() {
  for (const button of all("[data-copy], [data-add-row]")) button.hidden = false;
}
showButtons();
document.addEventListener("desk:shown", showButtons);

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  await navigator.clipboard.writeText(source.value ?? source.textContent);
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 3000);
}

// Where the clipboard is out of reach, the text is left selected for the GM to copy.
function select(source) {
  source.closest("details")?.setAttribute("open", "");
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
}

on("click", "[data-copy]", (button) => copy(button).catch(() => select(document.getElementById(button.dataset.copy))));
// Just approved. A browser that wants a click for this still has the button.
if (location.hash === "#copy") all("#copy [data-copy]").forEach((button) => copy(button).catch(() => {}));

let previewTimer, latestPreview;

async function preview(editor) {
  const body = (latestPreview = new URLSearchParams({ csrf: editor.form.csrf.value, text: editor.value }));
  const response = await fetch(editor.dataset.preview, { method: "POST", body });
  const html = await response.text();
  if (response.ok && body === latestPreview) document.getElementById("preview").innerHTML = html;
}

on("input", "[data-preview]", (editor) => {
  clearTimeout(previewTimer);
  previewTimer = setTimeout(preview, PREVIEW_DELAY_MS, editor);
});
addEventListener("beforeunload", (event) => {
  for (const editor of all("[data-preview]")) {
    const isUnsaved = editor.value !== editor.defaultValue || "unsaved" in editor.dataset;
    if (isUnsaved && !editor.form.ariaBusy) event.preventDefault();
  }
});

function nameFiles() {
  for (const input of all(".file input")) input.parentElement.querySelector(".chosen").textContent = input.files[0]?.name ?? "";
}
on("change", ".file input", nameFiles);
addEventListener("pageshow", nameFiles);

for (const zone of all(".drop")) {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    zone.classList.remove("over");
    if (!event.dataTransfer.files.length || event.target.name === "rulebook") return;
    event.preventDefault();
    zone.querySelector("input").files = event.dataTransfer.files;
    nameFiles();
  });
}

// A forum can take a while to answer, and a second click must not repeat a ruling.
addEventListener("submit", (event) => {
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
});
addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));

// This makes Back and Reload ask for the page, and not send its form again.
history.replaceState(null, "", location.href);
