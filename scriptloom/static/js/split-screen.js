// The review screen. The marks move here, at once; the server supplies the rewrite that goes with them.
// Words go by their index. A head of null means that the clause is about all that comes before it.
const byId = (id) => document.getElementById(id);
const form = byId("verdict");
const wording = byId("wording");
const choices = JSON.parse(byId("choices").textContent);
const pieces = [...byId("sentence").children];
const words = pieces.filter((piece) => piece.classList.contains("word"));
const ARROWS = { ArrowUp: ["head", -1], ArrowDown: ["head", 1], ArrowLeft: ["last", -1], ArrowRight: ["last", 1] };
const UNFETCHED =
  '<div data-failed><p class="notice error">The rewrite could not be fetched. Move a mark to try again, or reload the page.</p></div>';

let chosen = choices.chosen;
let redrawing = null;
let sent = false;

const shown = () => byId("rewrite").firstElementChild;
const isEditing = () => !wording.disabled;

function mark(name, first, last) {
  const [from, to] = [pieces.indexOf(words[first]), pieces.indexOf(words[last])];
  pieces.forEach((piece, index) => {
    piece.classList.toggle(name, from <= index && index <= to);
    piece.classList.toggle(`${name}-start`, index === from);
    piece.classList.toggle(`${name}-end`, index === to);
  });
  return pieces.slice(from, to + 1).map((piece) => piece.textContent).join("");
}

function draw() {
  const { head, last } = chosen;
  mark("clause", choices.first, last);
  if (!choices.fixed) {
    const phrase = mark("antecedent", choices.phraseStarts[head] ?? 0, head ?? choices.heads.at(-1));
    byId("about").textContent = head === null ? "all that comes before it" : phrase;
    byId("ending").textContent = words[last].textContent;
  }
  const isCorrected = isEditing() || head !== choices.proposed.head || last !== choices.proposed.last;
  byId("corrected").hidden = byId("reset").hidden = !isCorrected;
  byId("editor").hidden = !isEditing();
  byId("rewrite").hidden = byId("edit").hidden = isEditing();
  byId("accept").firstElementChild.textContent = isEditing() ? "Save" : "Accept";
  // While a rewrite is on its way, Enter waits for it.
  byId("accept").disabled = !isEditing() && !redrawing && "failed" in shown().dataset;
}

async function fetchRewrite() {
  const query = new URLSearchParams({ antecedent: form.antecedent.value, end: form.end.value });
  try {
    const response = await fetch(`${form.dataset.preview}?${query}`, { redirect: "error" });
    return response.ok ? await response.text() : UNFETCHED;
  } catch {
    return UNFETCHED;
  }
}

function choose(change) {
  if (isEditing()) return;
  chosen = { ...chosen, ...change };
  form.antecedent.value = chosen.head === null ? "" : choices.spans[chosen.head][0];
  form.end.value = choices.spans[chosen.last][1];
  byId("rewrite").ariaBusy = "true";
  const request = fetchRewrite().then((html) => {
    if (redrawing !== request) return;
    redrawing = null;
    byId("rewrite").innerHTML = html;
    byId("rewrite").ariaBusy = "false";
    draw();
  });
  redrawing = request;
  draw();
}

async function redrawn() {
  while (redrawing) await redrawing;
}

function move(part, by, everyWord) {
  const [likely, all] = part === "head" ? [choices.likelyHeads, choices.heads] : [choices.likelyLasts, choices.lasts];
  const now = chosen[part] ?? -1;
  const ahead = (stops) => (by > 0 ? stops.find((stop) => stop > now) : stops.findLast((stop) => stop < now));
  const next = ahead(everyWord ? all : likely);
  if (next !== undefined) choose({ [part]: next });
  else if (part === "head" && by < 0) choose({ head: null });
  // Past the last likely stop, go on word by word.
  else if (ahead(all) !== undefined) choose({ [part]: ahead(all) });
}

function edit(text) {
  wording.value = text;
  wording.disabled = false;
  draw();
  wording.focus();
}

function stopEditing() {
  wording.blur();
  wording.disabled = true;
  draw();
}

document.addEventListener("keydown", (event) => {
  if (isComposing(event)) return;
  if (event.target === wording) {
    if (event.key === "Escape") stopEditing();
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      form.requestSubmit();
    }
  } else if (!choices.fixed && event.key in ARROWS && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    move(...ARROWS[event.key], event.shiftKey);
  }
});

words.forEach((word, index) => {
  const part = choices.heads.includes(index) ? "head" : choices.lasts.includes(index) ? "last" : null;
  if (!part) return;
  word.classList.add("choosable");
  word.title = part === "head" ? "The clause is about this" : "The clause ends here";
  word.addEventListener("click", () => choose({ [part]: index }));
});

for (const button of document.querySelectorAll("[data-move]")) {
  button.addEventListener("click", (event) => {
    move(button.dataset.move, Number(button.dataset.by), event.shiftKey);
    // After a click by mouse, Enter should accept and not press this button again.
    if (event.detail) button.blur();
  });
}

byId("edit").addEventListener("click", async () => {
  await redrawn();
  edit(isEditing() ? wording.value : (shown().dataset.editable ?? byId("sentence").textContent));
});

byId("reset").addEventListener("click", () => {
  if (byId("reset").hidden) return;
  stopEditing();
  choose(choices.proposed);
});

// Nothing is accepted before its rewrite has arrived, and a second key press sends nothing.
form.addEventListener("submit", async (event) => {
  const accepts = event.submitter?.name !== "reason";
  if (sent || (accepts && isEditing() && !wording.value.trim())) {
    event.preventDefault();
  } else if (accepts && redrawing) {
    event.preventDefault();
    await redrawn();
    byId("accept").click();
  } else {
    sent = true;
  }
});
window.addEventListener("pageshow", () => (sent = false));

if (wording.value) edit(wording.value);
else draw();
