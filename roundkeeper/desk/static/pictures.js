// Pointing at a fighter, or tapping one, leaves only their arrows bright.
"use strict";

addEventListener("pointerover", (event) => {
  const field = document.querySelector(".field");
  if (!field) return;
  const name = event.target.closest?.("[data-unit]")?.dataset.unit;
  const joined = new Set([name]);
  for (const arrow of field.querySelectorAll("[data-from]")) {
    const ends = [arrow.dataset.from, arrow.dataset.to];
    if (ends.includes(name)) ends.forEach((end) => joined.add(end));
    arrow.classList.toggle("faded", name !== undefined && !ends.includes(name));
  }
  for (const unit of field.querySelectorAll("[data-unit]")) {
    unit.classList.toggle("faded", name !== undefined && !joined.has(unit.dataset.unit));
  }
});
