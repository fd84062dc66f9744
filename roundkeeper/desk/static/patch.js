// Makes an element like its newer copy. What is unchanged stays in place, with its focus, scroll and open folds.

const NOT_COPIED = ["open"];
const isKept = (node) => node.matches?.("[data-keep]");
const kind = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}#${node.getAttribute?.("name") ?? ""}`;

export function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!old.isEqualNode(fresh)) {
    copyAttributes(old, fresh);
    patchChildren(old, fresh);
  }
}

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (NOT_COPIED.includes(name) || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  if (fresh.open) old.open = true;
}

// Nothing is moved, since a moved element loses the focus. Spaces between elements are no reason to pass one by.
function patchChildren(old, fresh) {
  const left = [...old.childNodes].filter((node) => !isKept(node));
  for (const node of [...fresh.childNodes].filter((node) => !isKept(node))) {
    const candidates = node.nodeType === Node.ELEMENT_NODE ? left : left.slice(0, 1);
    const place = candidates.findIndex((one) => kind(one) === kind(node) && (node.id || !passesNamed(left, one)));
    if (place < 0) {
      old.insertBefore(node, left[0] ?? null);
      continue;
    }
    left.splice(0, place).forEach((gone) => gone.remove());
    patch(left.shift(), node);
  }
  left.forEach((gone) => gone.remove());
}

// An element with an id is worth more than a look-alike behind it.
const passesNamed = (nodes, last) => nodes.slice(0, nodes.indexOf(last)).some((node) => node.id);
