// Plays more fights without reloading the page, and shows the present figure in the box for another.
"use strict";

const RESULTS = ["untouched", "tried", "risks"];
const UNASKED_VISITS = 15;
let latestRun;

function showPresent() {
  const box = document.querySelector("[data-now]");
  if (!box) return;
  const { who, field } = box.form.elements;
  const figure = JSON.parse(who.selectedOptions[0]?.dataset.figures ?? "{}")[field.value];
  box.placeholder = figure ? `${box.dataset.now} ${figure}` : "";
}

// Each visit plays for a second, and tells where to go on. A later run ends an earlier one.
async function play(address, visits = Infinity) {
  const run = (latestRun = Symbol());
  while (address) {
    const response = await fetch(address, { headers: { "X-Refresh": "1" } });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (run !== latestRun) return;
    // The fight has moved on in a way that only the whole page can tell.
    if (!response.ok || !fresh.getElementById("untouched")) return location.assign(address);
    const hadFocus = document.activeElement?.matches("[data-play]");
    for (const id of RESULTS) document.getElementById(id)?.replaceWith(fresh.getElementById(id));
    if (hadFocus) document.querySelector("[data-play]")?.focus({ preventScroll: true });
    const running = document.getElementById("running");
    address = --visits > 0 ? running?.dataset.next : running?.querySelector("[data-play]").href;
  }
}

// If the desk cannot be reached, the last result stays, and the buttons still work.
const playOn = (...how) => play(...how).catch(() => {});

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-play]");
  if (!link) return;
  event.preventDefault();
  playOn(link.href);
});
document.addEventListener("change", showPresent);
addEventListener("pageshow", () => {
  showPresent();
  const asked = document.getElementById("running")?.dataset.next;
  playOn(asked ?? document.querySelector("[data-unasked]")?.dataset.unasked, asked ? Infinity : UNASKED_VISITS);
});
