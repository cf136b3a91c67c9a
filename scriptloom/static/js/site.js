// Behaviour that every researcher's page shares. Markup asks for them by data attributes.

// <button data-key="a">: pressing the key clicks it, unless the person is typing.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = shortcutOf(event);
  if (key === "Enter" && event.target.matches("a, button, summary")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);
  if (control) {
    event.preventDefault();
    control.click();
    // Typing, or the arrow keys, go on from a field.
    if (control.matches("input")) control.focus();
  }
});

// <form data-confirm="Sure?">, or the same on one of its buttons.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});

// <form data-once>: a double click sends it once, as the second request would replace the first one's reply.
const DOUBLE_CLICK_MS = 3000;
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("once" in form.dataset) || event.defaultPrevented) return;
  if (Date.now() - form.dataset.once < DOUBLE_CLICK_MS) event.preventDefault();
  else form.dataset.once = Date.now();
});

// <div id="…" data-live="3"> is brought up to date every three seconds, for as long as the page asks for that.
document.querySelectorAll("[data-live]").forEach(keepLive);

function keepLive(region) {
  setTimeout(async () => {
    if (!document.hidden) await refresh(region);
    if (region.dataset.live) keepLive(region);
  }, region.dataset.live * 1000);
}

async function refresh(region) {
  const notice = document.getElementById("out-of-date");
  try {
    const response = await fetch(location.href, { headers: { "X-Live": "1" } });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById(region.id);
    if (fresh) update(region, fresh);
    notice.hidden = Boolean(fresh);
  } catch {
    notice.hidden = false;
  }
}

// Changes only what differs, so that focus, scrolling, open folds and typed text all stay.
function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  const alike = node.nodeType === Node.ELEMENT_NODE && node.nodeName === fresh.nodeName && node.id === fresh.id;
  if (!alike) return node.replaceWith(fresh);
  // <div data-steady> waits while it is in use, so that no other row's button moves under the pointer.
  if (node.matches("[data-steady]") && node.querySelector("form:hover, :focus")) return;
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || node.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
    else node.removeAttribute(name);
  }
  const [children, freshChildren] = [[...node.childNodes], [...fresh.childNodes]];
  freshChildren.forEach((child, at) => (children[at] ? update(children[at], child) : node.append(child)));
  children.slice(freshChildren.length).forEach((child) => child.remove());
}
