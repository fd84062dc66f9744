// Keeps an open page up to date. It leaves alone a text that the GM is about to approve, and whatever was typed.
import { patch } from "./patch.js";
import { fits, putBack, typedIn } from "./typed.js";

const ASK_EVERY_MS = 3000;
const AFTER_A_TOUCH_MS = 1000;
const SHOWN_FOR_MS = 8000;
const READS_FOR_MS = 60000;
const UNTOUCHABLE_MS = 700;
const FAILURES_TOLD = 3;

const notice = document.getElementById("news");
const marks = document.body.dataset;
const follows = "follows" in marks;
const stored = `typed ${location.pathname}`;
let failures = 0, touched = -Infinity, attended = performance.now(), lastTold, hiding, isAsking;

const isBusy = () => document.querySelector("form[aria-busy]") || performance.now() - touched < AFTER_A_TOUCH_MS;

function tell(posts, reason) {
  if (lastTold === (lastTold = `${posts} ${reason}`)) return;
  notice.querySelector(".posts").innerHTML = posts;
  for (const part of notice.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(reason);
  notice.hidden = !posts && !reason;
  clearTimeout(hiding);
  if (!reason) hiding = setTimeout(() => (notice.hidden = true), SHOWN_FOR_MS);
}

const atHand = () => document.querySelector("[data-need]");

// A worse need joins the list, but does not take the place of one that the GM is reading or has typed into.
function keptNeed() {
  const isAttended = performance.now() - attended < READS_FOR_MS;
  return atHand() && (isAttended || typedIn(atHand()).length) ? atHand().dataset.need : "";
}

async function fetched(address) {
  const response = await fetch(address, { headers: { "X-Refresh": "1", "X-At-Hand": encodeURIComponent(keptNeed()) } });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

async function follow() {
  const news = await (await fetched(marks.news)).json();
  const posts = news.posts ?? "";
  if (lastTold?.endsWith("offline")) tell("", "");
  if ((news.stamp === marks.stamp && !posts) || isBusy()) return;
  if (!follows) return posts && tell(posts, "");
  if (document.querySelector("[data-to-approve]")) return tell(posts, news.draft === marks.draft ? "" : "draft");
  if (lastTold === `${posts} typed` && news.stamp === marks.refusedStamp && typedIn(document).length) return;
  const response = await fetched(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (isBusy()) return;
  const typed = typedIn(document);
  if (!response.redirected && typed.every((one) => fits(fresh, one))) {
    show(fresh, typed);
    if (posts || lastTold?.endsWith("typed")) tell(posts, "");
  } else if (posts || news.draft !== marks.draft) {
    marks.refusedStamp = news.stamp;
    tell(posts, "typed");
  }
}

function show(fresh, typed) {
  const need = atHand()?.dataset.need;
  if (fresh.body.dataset.round !== marks.round) document.querySelectorAll("[data-keep]").forEach((told) => told.remove());
  for (const part of ["header.top", "main"]) patch(document.querySelector(part), fresh.querySelector(part));
  // A field that now belongs to another form must not bring its text along.
  const forms = new Map(typed.map((one) => [putBack(document, one), one]));
  for (const form of document.forms) {
    if (!forms.has(form)) form.reset();
    // It was typed before the news, so the desk must check it against them.
    else if (forms.get(form).asOf) form.querySelector("[name=as_of]").value = forms.get(form).asOf;
  }
  if (need && atHand() && atHand().dataset.need !== need) ignoreTaps(atHand());
  Object.assign(marks, fresh.body.dataset);
  document.title = fresh.title;
  document.dispatchEvent(new Event("desk:shown"));
}

// A finger on its way to the old card must not press the new one's button.
function ignoreTaps(card) {
  card.inert = true;
  setTimeout(() => (card.inert = false), UNTOUCHABLE_MS);
}

async function ask() {
  if (document.hidden || isAsking) return;
  isAsking = true;
  try {
    await follow();
    failures = 0;
  } catch (error) {
    // Only a request that got no answer is a TypeError.
    if (error instanceof TypeError && ++failures >= FAILURES_TOLD) tell("", "offline");
  }
  isAsking = false;
}

notice.addEventListener("click", ({ target }) => {
  if (target.name === "close") notice.hidden = true;
  if (target.name !== "refresh") return;
  const editor = document.querySelector("[data-to-approve]");
  const isEdited = editor && (editor.value !== editor.defaultValue || "unsaved" in editor.dataset);
  if (isEdited) editor.form.requestSubmit(editor.form.querySelector("[value=save]"));
  else location.replace(location.pathname + location.search);
});

// Sending one form loads the page anew, and the others keep what was typed into them.
// Reloading it is how the GM throws that away.
if (follows && !document.querySelector("[data-to-approve]")) {
  addEventListener("pagehide", () => {
    sessionStorage.setItem(stored, JSON.stringify(typedIn(document, document.querySelector("form[aria-busy]"))));
  });
  const isReloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const typed = isReloaded ? [] : JSON.parse(sessionStorage.getItem(stored) ?? "[]");
  typed.filter((one) => fits(document, one)).forEach((one) => putBack(document, one));
}

addEventListener("pointerdown", () => (touched = performance.now()));
for (const sign of ["pointerdown", "pointermove", "keydown", "wheel"]) addEventListener(sign, () => (attended = performance.now()));
document.addEventListener("visibilitychange", ask);
setInterval(ask, ASK_EVERY_MS);
