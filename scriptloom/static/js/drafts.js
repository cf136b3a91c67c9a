// <form data-draft="name"> keeps what is typed or chosen in it until it is sent.
//
// A draft is { revision, fields }, and the highest revision wins. The server's copy needs a network, so the browser
// has one too: in local storage or, where a frame is denied that, in the history entry, which goes with its tab.
// A script that changes a field dispatches "input" on the form. Fields of type "hidden" are not kept.
const drafts = (() => {
  const SAVE_AFTER_MS = 1000;
  const RETRY_AFTER_MS = 10_000;
  const SAVE_TIMEOUT_MS = 5000;
  const KEEP_MS = 14 * 24 * 60 * 60 * 1000;
  // Browsers refuse a larger request that is to outlive its page.
  const KEEPALIVE_BYTES = 60_000;
  const PREFIX = "draft:";

  const form = document.querySelector("form[data-draft]");
  if (!form) return { discard() {} };
  const name = form.dataset.draft;
  const { draftsUrl, draftsOwner = "" } = document.querySelector("main").dataset;
  const url = form.dataset.draftUrl ?? draftsUrl;
  const storageKey = `${PREFIX}${draftsOwner}:${name}`;
  const fromServer = JSON.parse(document.getElementById("drafts")?.textContent ?? "{}")[name];
  const notice = document.getElementById("draft-restored");

  let draft = newest(fromServer, ...localCopies());
  let savedRevision = fromServer?.revision ?? 0;
  let serverMayHold = Boolean(fromServer);
  let timer;

  function newest(...copies) {
    return copies.reduce((best, copy) => (copy?.revision > best.revision ? copy : best), { revision: 0, fields: {} });
  }

  function localCopies() {
    return [history.state?.[storageKey], ifAllowed(() => JSON.parse(localStorage.getItem(storageKey)))];
  }

  // Storage throws where it is blocked or full, and Safari limits how often a history entry may change.
  function ifAllowed(action) {
    try {
      return action();
    } catch {
      return undefined;
    }
  }

  const isTickable = (control) => control.type === "radio" || control.type === "checkbox";
  const controls = () =>
    [...form.querySelectorAll("input[name]:not([type=hidden]), textarea[name], select[name]")].filter((control) =>
      control.matches(":enabled"),
    );

  function readFields() {
    const values = new FormData(form);
    // The empty value stands for a group in which nothing is ticked.
    const entry = ({ name }) => [name, values.has(name) ? values.getAll(name) : [""]];
    return Object.fromEntries(controls().map(entry));
  }

  function isEdited(control) {
    if (control.options) return [...control.options].some((option) => option.index && option.selected !== option.defaultSelected);
    return isTickable(control) ? control.checked !== control.defaultChecked : control.value !== control.defaultValue;
  }

  // Returns whether that changed any field.
  function restore(controlsToFill) {
    const before = JSON.stringify(readFields());
    for (const control of controlsToFill) {
      const values = draft.fields[control.name];
      if (values && isTickable(control)) control.checked = values.includes(control.value);
      else if (values) control.value = values[0];
    }
    // The server may have filled the fields in already, from its own copy of the draft.
    notice.hidden = !controlsToFill.some((control) => draft.fields[control.name]?.some(Boolean));
    return JSON.stringify(readFields()) !== before;
  }

  function keep(fields) {
    draft = { revision: Math.max(Date.now(), draft.revision + 1), fields };
    try {
      localStorage.setItem(storageKey, JSON.stringify(draft));
    } catch {
      // The history entry needs an empty draft only to replace a full one.
      if (history.state || Object.keys(fields).length) ifAllowed(() => history.replaceState({ [storageKey]: draft }, ""));
    }
  }

  function changed() {
    keep(readFields());
    timer ??= setTimeout(saveOnServer, SAVE_AFTER_MS);
  }

  async function saveOnServer() {
    clearTimeout(timer);
    timer = undefined;
    const { revision, fields } = draft;
    if (!url || revision <= savedRevision) return;
    const body = new URLSearchParams({ autosave: name, revision });
    for (const [field, values] of Object.entries(fields)) values.forEach((value) => body.append(field, value));
    const keepalive = String(body).length < KEEPALIVE_BYTES;
    serverMayHold = true;
    const options = { method: "POST", body, keepalive, redirect: "manual", signal: AbortSignal.timeout(SAVE_TIMEOUT_MS) };
    const response = await fetch(url, options).catch(() => null);
    if (response && response.status < 500) savedRevision = Math.max(savedRevision, revision);
    else timer ??= setTimeout(saveOnServer, RETRY_AFTER_MS);
  }

  // An empty draft takes its place, so that no older copy comes back.
  async function discard() {
    keep({});
    if (serverMayHold) await saveOnServer();
    else savedRevision = draft.revision;
  }

  function removeOldDrafts() {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
      if (JSON.parse(localStorage.getItem(key)).revision < Date.now() - KEEP_MS) localStorage.removeItem(key);
    }
  }

  // Otherwise Back would put the browser's own, older copy of the fields over the draft.
  form.setAttribute("autocomplete", "off");
  // Someone on a slow line may have begun before this script arrived.
  const begun = new Set(controls().filter(isEdited).map((control) => control.name));
  const differed = restore(controls().filter((control) => !begun.has(control.name)));
  if (begun.size) changed();
  else if (!differed) savedRevision = draft.revision;
  else saveOnServer();
  ifAllowed(removeOldDrafts);

  form.addEventListener("input", changed);
  form.addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-discards-draft]");
    if (!link) return;
    event.preventDefault();
    await discard();
    location.assign(link.href);
  });
  document.addEventListener("visibilitychange", saveOnServer);
  window.addEventListener("pagehide", saveOnServer);
  window.addEventListener("online", saveOnServer);
  return { discard };
})();
