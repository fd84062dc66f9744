// The rules page follows the typing, and sends each text to the desk to be kept. It works without this file too.
const DELAY_MS = 350;
const RETRY_MS = 4000;
const MOST_MARKED = 15;
const TOKENS = /^(\s*\[\[?[\w.]+\]\]?)|([A-Za-z_]\w*(?=\s*=))|"(?:[^"\\]|\\.)*"?|'[^']*'?|(#.*)/g;
const CLASSES = [null, "entry-name", "key", "comment"];

const editor = document.getElementById("text");
const form = editor.form;
const copy = editor.previousElementSibling;
const unsent = document.getElementById("unsent");
const field = (name) => form.querySelector(`input[name="${name}"]`);
const shownParts = {};
let lines = [], timer, sending, edits = 0, editsKept = 0;

function lineItem(text) {
  const item = document.createElement("li");
  let end = 0;
  for (const found of text.matchAll(TOKENS)) {
    const className = CLASSES[found.findIndex((group, place) => place && group)];
    if (!className) continue;
    const token = Object.assign(document.createElement("span"), { className, textContent: found[0] });
    item.append(text.slice(end, found.index), token);
    end = found.index + found[0].length;
  }
  item.append(text.slice(end));
  return item;
}

// Only the lines that differ are made anew, so a mark stays with its line while others are typed above it.
function drawLines() {
  const now = editor.value.split("\n"), most = Math.min(now.length, lines.length);
  let head = 0, tail = 0;
  while (head < most && now[head] === lines[head]) head++;
  while (head + tail < most && now.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  [...copy.children].slice(head, copy.children.length - tail).forEach((item) => item.remove());
  const next = copy.children[head] ?? null;
  for (const text of now.slice(head, now.length - tail)) copy.insertBefore(lineItem(text), next);
  lines = now;
  editor.scrollTop = 0;
}

function mark(numbers, name) {
  [...copy.children].forEach((item, place) => item.classList.toggle(name, numbers.includes(place + 1)));
}

function goTo(number) {
  const item = copy.children[number - 1], pane = editor.closest(".code");
  if (!item) return;
  const end = lines.slice(0, number).join("\n").length;
  editor.setSelectionRange(end, end);
  editor.focus({ preventScroll: true });
  pane.scrollIntoView({ block: "nearest" });
  pane.scrollTop = item.offsetTop - pane.clientHeight / 3;
  mark([number], "shown");
}

function showPart(name, html) {
  const part = document.getElementById(name), focused = document.activeElement;
  if (shownParts[name] === html || (part.contains(focused) && focused.matches("input, select"))) return;
  const open = [...part.querySelectorAll("details[open]")].map((fold) => fold.id);
  const before = part.querySelector(".telling"), scrolled = before?.scrollTop;
  part.innerHTML = shownParts[name] = html;
  for (const fold of part.querySelectorAll("details")) fold.open = open.includes(fold.id);
  for (const button of part.querySelectorAll("[data-copy]")) button.hidden = false;
  if (part.querySelector("[data-awaits-another]")) document.getElementById("answer").open = true;
  if (before) showWhatChanged(before, part.querySelector(".telling"), scrolled);
}

function showWhatChanged(before, telling, scrolled) {
  const told = (pane) => [...pane.querySelectorAll(":scope > :not(.banner)")];
  const known = new Set(told(before).map((line) => line.textContent));
  const fresh = told(telling).filter((line) => !known.has(line.textContent));
  if (fresh.length > MOST_MARKED) return; // it is another book
  fresh.forEach((line) => line.classList.add("fresh"));
  const top = fresh[0]?.offsetTop ?? scrolled;
  const isInView = top >= scrolled && top < scrolled + telling.clientHeight * 0.8;
  telling.scrollTop = isInView ? scrolled : top - telling.clientHeight / 3;
}

async function send() {
  const sent = edits, body = new FormData(form);
  body.delete("rulebook");
  try {
    const response = await fetch(editor.dataset.check, { method: "POST", body });
    if (!response.ok) throw new Error(response.statusText);
    const answer = await response.json();
    field("kept").value = answer.kept;
    editsKept = sent;
    unsent.hidden = true;
    if (sent !== edits) return;
    mark(answer.faulty, "faulty");
    Object.entries(answer.parts).forEach(([name, html]) => showPart(name, html));
  } catch {
    unsent.hidden = false;
    sendIn(RETRY_MS);
  }
}

// One request at a time, since each continues the text that the last one kept.
function sendIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => (sending = Promise.resolve(sending).then(send)), delay);
}

form.addEventListener("input", ({ target }) => {
  if (target === editor) drawLines();
  else if (!/^(try|value)\./.test(target.name)) return;
  edits++;
  sendIn(DELAY_MS);
});

form.addEventListener("submit", (event) => {
  field("line").value = editor.value.slice(0, editor.selectionStart).split("\n").length;
  const action = event.submitter?.value;
  // These leave the page open, so the form must not be left busy.
  if (action === "trial" || action === "download") event.stopPropagation();
  if (action === "trial") event.preventDefault();
  if (action === "trial" || action === "download") sendIn(0);
  else clearTimeout(timer);
});

form.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#line-"]'), sign = event.target.dataset.sign;
  if (link) {
    event.preventDefault();
    goTo(Number(link.hash.slice("#line-".length)));
  } else if (sign) {
    editor.focus({ preventScroll: true });
    document.execCommand("insertText", false, sign); // unlike setRangeText, it can be undone
  }
});
// A phone's keyboard would close as the editor lost its focus.
form.querySelector(".keys").addEventListener("mousedown", (event) => event.preventDefault());

editor.addEventListener("blur", () => edits !== editsKept && sendIn(0));
document.addEventListener("visibilitychange", () => edits !== editsKept && sendIn(0));
addEventListener("beforeunload", (event) => {
  if (edits !== editsKept && !form.ariaBusy) event.preventDefault();
});

const faulty = [...copy.querySelectorAll(".faulty")].map((item) => Number(item.id.slice("line-".length)));
drawLines();
mark(faulty, "faulty");
editor.closest(".code").classList.add("coloured");
form.querySelector(".keys").hidden = false;
form.querySelector('[value="check"]').hidden = true;
if (location.hash.startsWith("#line-")) goTo(Number(location.hash.slice("#line-".length)));
if (editor.value !== editor.defaultValue) editor.dispatchEvent(new Event("input", { bubbles: true }));
