// Remembers what was typed into a page's forms, and puts it back into the same forms of a newer page.

const isChoice = (control) => ["checkbox", "radio"].includes(control.type);
const controls = (form) => [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];
const valueOf = (control) => (isChoice(control) ? control.checked : control.value);

function firstValue(control) {
  if (!control.options) return isChoice(control) ? control.defaultChecked : control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
}

// Two forms are the same if they have the same fields and are about the same things.
function identity(form) {
  const fields = [...form.querySelectorAll("[name]:not([name=as_of])")];
  return JSON.stringify(fields.map((field) => [field.name, field.type === "hidden" || isChoice(field) ? field.value : ""]));
}

// A refused form came back with the typed values as its first ones.
export function typedIn(page, skipped) {
  const forms = [...page.querySelectorAll("form")].filter((form) => form !== skipped);
  return forms.flatMap((form) => {
    const isTyped = (control) => "refused" in form.dataset || valueOf(control) !== firstValue(control);
    const values = controls(form).flatMap((control, place) => (isTyped(control) ? [[place, valueOf(control)]] : []));
    const asOf = form.querySelector("[name=as_of]")?.value;
    return values.length ? [{ identity: identity(form), values, asOf }] : [];
  });
}

const formFor = (page, typed) => [...page.querySelectorAll("form")].find((form) => identity(form) === typed.identity);

export function fits(page, typed) {
  const form = formFor(page, typed);
  const isOffered = ([place, value]) => [...(controls(form)[place]?.options ?? [{ value }])].some((one) => one.value === value);
  return form !== undefined && typed.values.every(isOffered);
}

export function putBack(page, typed) {
  const form = formFor(page, typed);
  for (const [place, value] of typed.values) {
    const control = controls(form)[place];
    if (control.type !== "file" && valueOf(control) !== value) control[isChoice(control) ? "checked" : "value"] = value;
    if (value !== firstValue(control)) unfold(control);
  }
  return form;
}

function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}
