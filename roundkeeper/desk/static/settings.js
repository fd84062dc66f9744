// Each section is saved by itself. This marks those that are not, and keeps what was typed in them while another is saved.
import { fits, putBack, typedIn } from "./typed.js";

const KEY = `unsaved ${location.pathname}`;

function mark(section) {
  section.querySelector(".unsaved").hidden = typedIn(section).length === 0;
}

addEventListener("input", (event) => {
  const section = event.target.closest(".settings section");
  if (section?.querySelector("[name=stamp]") && section.id !== "state") mark(section);
});

// Neither a secret nor a consent to remove the fight is kept.
addEventListener("submit", (event) => {
  const sections = document.querySelectorAll(".settings section:not(#notify, #state, #backup)");
  sessionStorage.setItem(KEY, JSON.stringify([...sections].flatMap((section) => typedIn(section, event.target))));
});

for (const typed of JSON.parse(sessionStorage.getItem(KEY) ?? "[]")) {
  if (fits(document, typed)) mark(putBack(document, typed).closest("section"));
}
sessionStorage.removeItem(KEY);
