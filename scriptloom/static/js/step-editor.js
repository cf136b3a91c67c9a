// Turns the text area into lines that can be moved and removed.
// The text area stays the form's field, so the page also works without this.
(() => {
  const form = document.querySelector("form[data-writing]");
  const { steps: area, pasted } = form.elements;
  const list = form.querySelector(".lines");
  const [fewest, most] = [Number(form.dataset.fewest), Number(form.dataset.most)];
  const LABELS = { up: "Move step # up", down: "Move step # down", remove: "Remove step #" };
  const inputs = () => [...list.querySelectorAll("input")];
  let copiedHere = "";

  function addLine(text, after = list.lastElementChild) {
    const line = document.getElementById("line").content.firstElementChild.cloneNode(true);
    line.firstElementChild.value = text;
    list.insertBefore(line, after?.nextElementSibling ?? null);
    return line;
  }

  function focus(line, caret) {
    const input = line?.firstElementChild;
    input?.focus();
    input?.setSelectionRange(caret ?? input.value.length, caret ?? input.value.length);
  }

  function describe() {
    inputs().forEach((input, index) => {
      input.setAttribute("aria-label", `Step ${index + 1}`);
      for (const button of input.parentElement.querySelectorAll("button")) {
        button.title = LABELS[button.dataset.does].replace("#", index + 1);
        button.setAttribute("aria-label", button.title);
      }
    });
    const count = inputs().filter((input) => input.value.trim()).length;
    const verdict = count < fewest ? `: ${fewest - count} more needed` : count > most ? `: ${count - most} too many` : "";
    const status = form.querySelector("[data-count]");
    const words = `${count} step${count === 1 ? "" : "s"}${verdict}`;
    if (status.textContent !== words) status.textContent = words;
    area.value = inputs().map((input) => input.value).join("\n");
  }

  function changed() {
    describe();
    form.dispatchEvent(new Event("input"));
  }

  const actions = {
    up: (line) => line.previousElementSibling && line.after(line.previousElementSibling),
    down: (line) => line.nextElementSibling && line.before(line.nextElementSibling),
    remove(line) {
      const neighbour = line.nextElementSibling ?? line.previousElementSibling ?? addLine("");
      line.remove();
      focus(neighbour);
    },
  };

  function breakLine(line) {
    const input = line.firstElementChild;
    const rest = input.value.slice(input.selectionEnd);
    const next = line.nextElementSibling;
    input.value = input.value.slice(0, input.selectionEnd);
    focus(!rest && next && !next.firstElementChild.value ? next : addLine(rest, line), 0);
  }

  function countPasted(text) {
    // Text that was cut or copied from this list does not count as pasted.
    if (text !== copiedHere) pasted.value = Number(pasted.value) + text.length;
  }

  list.addEventListener("keydown", (event) => {
    if (!event.target.matches("input") || isComposing(event)) return;
    const line = event.target.parentElement;
    const way = { ArrowUp: "up", ArrowDown: "down" }[event.key];
    const previous = line.previousElementSibling;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    else if (event.key === "Enter") breakLine(line);
    else if (way && event.altKey) actions[way](line);
    else if (way) focus(way === "up" ? previous : line.nextElementSibling);
    else if (event.key === "Backspace" && !event.target.value && previous) {
      line.remove();
      focus(previous);
    } else return;
    event.preventDefault();
    changed();
  });

  list.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    countPasted(text);
    const [first, ...others] = text.split(/\r\n|\r|\n/);
    if (!others.length) return;
    event.preventDefault();
    event.target.setRangeText(first, event.target.selectionStart, event.target.selectionEnd, "end");
    let line = event.target.parentElement;
    for (const other of others.filter((other) => other.trim())) line = addLine(other, line);
    focus(line);
    changed();
  });

  for (const name of ["copy", "cut", "dragstart"]) {
    list.addEventListener(name, ({ target }) => (copiedHere = target.value?.slice(target.selectionStart, target.selectionEnd)));
  }
  list.addEventListener("drop", (event) => countPasted(event.dataTransfer.getData("text")));
  list.addEventListener("input", describe);

  form.addEventListener("click", ({ target }) => {
    if (target.matches("[data-add]")) focus(addLine(""));
    else if (target.dataset.does) actions[target.dataset.does](target.parentElement);
    else return;
    changed();
  });

  for (const text of area.value.split("\n")) addLine(text);
  while (list.children.length < fewest) addLine("");
  for (const element of form.querySelectorAll("textarea, [data-unscripted], .lines, [data-scripted]")) {
    element.hidden = !element.hidden;
  }
  describe();
  (inputs().find((input) => !input.value) ?? inputs().at(-1)).focus({ preventScroll: true });
})();
