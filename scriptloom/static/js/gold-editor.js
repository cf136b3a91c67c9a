// Sorting steps into gold events by keyboard. Each change goes to the server at once.

const RETRY_MS = 3000;
const EXAMPLES = 3;
const OUTSIDE = "";

const byId = (id) => document.getElementById(id);
const { steps, others } = JSON.parse(byId("draft").textContent);
const [form, naming] = [byId("finish"), byId("naming")];
const esds = [...new Set(steps.map((step) => step.esd))];
const undoable = [];
const unsaved = new Map();
let current = Math.max(0, steps.findIndex((step) => !step.placed));
let options = [];
let chosen = 0;
let sending = false;
let failing = false;

// Saving

function changesToSend() {
  form.elements.changes.value = JSON.stringify([...unsaved.values()]);
  return new FormData(form);
}

// One request at a time, so that an older change never overtakes a newer one.
async function send() {
  if (sending || !unsaved.size) return;
  sending = true;
  const sent = new Map(unsaved);
  const response = await fetch(form.dataset.place, { method: "POST", body: changesToSend() }).catch(() => null);
  sending = false;
  failing = response?.status !== 204;
  if (failing) {
    const reason = response?.status === 409 ? await response.text() : "Keep this page open; it is trying again.";
    showSaving(`Not saved. ${reason}`);
    setTimeout(send, RETRY_MS);
    return;
  }
  for (const [id, change] of sent) if (unsaved.get(id) === change) unsaved.delete(id);
  if (unsaved.size) send();
  else showSaving("Draft saved.");
}

function showSaving(text) {
  byId("saving").textContent = text;
  byId("saving").className = failing ? "badge bad" : "muted small";
}

function store(changes) {
  for (const [step, event, placed] of changes) {
    Object.assign(step, { event, placed });
    unsaved.set(step.id, [step.id, event, placed]);
  }
  if (!failing) showSaving("Saving…");
  send();
}

function change(changes) {
  undoable.push({ at: current, changes: changes.map(([step]) => [step, step.event, step.placed]) });
  store(changes);
}

// Actions

function goTo(index) {
  current = Math.min(Math.max(index, 0), steps.length - 1);
  naming.value = "";
  offerEvents();
  draw();
}

function place(event) {
  const correcting = steps[current].placed;
  change([[steps[current], event, true]]);
  const waiting = steps.map((_, index) => index).filter((index) => !steps[index].placed);
  goTo(correcting ? current + 1 : (waiting.find((index) => index > current) ?? waiting[0] ?? current));
  if (!correcting && !waiting.length) byId("save").focus();
}

function rename({ event, isNew }) {
  if (event === OUTSIDE || isNew) return;
  if (others.some(([name]) => name === event)) {
    window.alert("ESDs outside this draft have this event too, so it keeps its name.");
    return;
  }
  const name = tidy(window.prompt("Rename the event. Another event's name merges the two.", event) ?? "");
  if (!name || name === event) return;
  change(steps.filter((step) => step.event === event).map((step) => [step, name, step.placed]));
  goTo(current);
}

function undo() {
  const last = undoable.pop();
  if (!last) return;
  store(last.changes);
  goTo(last.at);
}

// Drawing

const tidy = (text) => [...text.trim().replace(/\s+/g, " ")].slice(0, naming.maxLength).join("");

// Each event's wordings, in the order in which the ESDs mention the events.
function knownEvents() {
  const events = new Map(others.map(([name, texts]) => [name, { texts: [...texts], places: [], used: true }]));
  const sizes = new Map();
  const ranks = steps.map(({ esd }) => sizes.set(esd, (sizes.get(esd) ?? 0) + 1).get(esd));
  steps.forEach((step, index) => {
    if (step.event === OUTSIDE) return;
    if (!events.has(step.event)) events.set(step.event, { texts: [], places: [] });
    const known = events.get(step.event);
    known.texts.push(step.text);
    known.places.push(ranks[index] / sizes.get(step.esd));
    known.used ||= step.placed || index === current || known.texts.length > 1;
  });
  const place = ({ places }) => places.reduce((sum, value) => sum + value, 0) / places.length || 2;
  return [...events].map(([event, known]) => ({ event, ...known })).sort((a, b) => place(a) - place(b));
}

function offerEvents() {
  const step = steps[current];
  const typed = tidy(naming.value).toLowerCase();
  const has = (text) => typed.split(" ").every((word) => text.toLowerCase().includes(word));
  const events = knownEvents();
  const named = (name) => events.find(({ event }) => event.toLowerCase() === name);
  const fresh = (name) => (named(name.toLowerCase()) ? [] : [{ event: name, texts: [], isNew: true }]);
  if (typed) {
    const exact = named(typed);
    const byName = events.filter((known) => known !== exact && has(known.event));
    const byWording = events.filter((known) => !has(known.event) && known.texts.some(has));
    options = [...(exact ? [exact] : []), ...byName, ...fresh(tidy(naming.value)), ...byWording];
    chosen = 0;
    return;
  }
  const own = tidy(step.text.toLowerCase());
  options = [...fresh(own), ...events.filter((known) => known.used || known === named(own)), { event: OUTSIDE, texts: [] }];
  const wanted = step.placed || step.event ? step.event : (named(own)?.event ?? own);
  chosen = options.findIndex(({ event }) => event === wanted);
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function drawStep(step, index) {
  const event = step.placed ? step.event || "outside the script" : step.event && `${step.event}?`;
  const row = element("li", "", element("span", "", step.text), element("span", step.placed ? "placed" : "muted", event));
  if (index === current) row.setAttribute("aria-current", "true");
  row.addEventListener("click", () => (goTo(index), naming.focus()));
  return row;
}

function drawOption({ event, texts, isNew }, index) {
  const name = isNew ? `New event: ${event}` : event || "Outside the script";
  const examples = element("span", "excerpt muted small", [...new Set(texts)].slice(0, EXAMPLES).join(" · "));
  const row = element("li", "", element("span", "", name), examples, element("span", "muted small", texts.length || ""));
  row.id = `option-${index}`;
  row.setAttribute("role", "option");
  row.setAttribute("aria-selected", index === chosen);
  row.addEventListener("click", () => (naming.focus(), place(event)));
  return row;
}

function drawOptions() {
  const list = byId("events");
  list.replaceChildren(...options.map(drawOption));
  naming.setAttribute("aria-activedescendant", `option-${chosen}`);
  list.scrollTop = list.children[chosen].offsetTop - list.clientHeight / 2;
}

function draw() {
  const { esd, text } = steps[current];
  const placed = steps.filter((step) => step.placed).length;
  const finished = esds.length - new Set(steps.filter((step) => !step.placed).map((step) => step.esd)).size;
  byId("count").textContent = `${placed} of ${steps.length} steps placed.`;
  Object.assign(byId("progress"), { max: steps.length, value: placed });
  byId("save").disabled = !finished;
  byId("save").textContent = finished ? `Save ${finished} finished ESD${finished > 1 ? "s" : ""} as gold` : "Save as gold";
  byId("esd-name").textContent = `ESD ${esd} (${esds.indexOf(esd) + 1} of ${esds.length})`;
  byId("steps").replaceChildren(...steps.flatMap((step, index) => (step.esd === esd ? [drawStep(step, index)] : [])));
  byId("asking").textContent = `Which event is “${text}”?`;
  drawOptions();
}

// Keys

function choose(by) {
  chosen = (chosen + by + options.length) % options.length;
  drawOptions();
}

const KEYS = {
  ArrowDown: () => choose(1),
  ArrowUp: () => choose(-1),
  Enter: () => place(options[chosen].event),
  F2: () => rename(options[chosen]),
  Escape: () => goTo(current),
};
// While something is typed, these edit it.
const KEYS_WHEN_EMPTY = {
  ArrowLeft: () => goTo(current - 1),
  ArrowRight: () => goTo(current + 1),
  "-": () => place(OUTSIDE),
  "Control+z": undo,
};

document.addEventListener("keydown", (event) => {
  if (event.altKey || isComposing(event)) return;
  // Links and buttons keep their Enter.
  if (event.key === "Enter" && event.target.matches("a, button")) return;
  const key = event.ctrlKey || event.metaKey ? `Control+${event.shiftKey ? "Shift+" : ""}${shortcutOf(event)}` : event.key;
  const action = KEYS[key] ?? (naming.value ? null : KEYS_WHEN_EMPTY[key]);
  if (!action) return;
  event.preventDefault();
  naming.focus();
  if (!event.repeat || key.startsWith("Arrow")) action();
});
naming.addEventListener("input", () => (offerEvents(), drawOptions()));
form.addEventListener("submit", changesToSend);
window.addEventListener("pagehide", () => unsaved.size && navigator.sendBeacon(form.dataset.place, changesToSend()));
window.addEventListener("beforeunload", (event) => failing && event.preventDefault());
goTo(current);
