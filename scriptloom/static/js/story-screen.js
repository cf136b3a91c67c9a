// Marking a story's scenarios by key, and searching the whole list.
(() => {
  const KEYS = "1234567890qwert";
  const MOST_FOUND = 8;
  const [form, choices, search, found, missing, save, none, said] = [
    "verdict", "choices", "search", "found", "missing", "save", "none", "said",
  ].map((id) => document.getElementById(id));
  const everything = JSON.parse(document.getElementById("everything").textContent);
  let matches = [];
  let active = 0;

  function equip(row, place) {
    const handle = row.querySelector(".cycle");
    if (KEYS[place]) {
      handle.dataset.key = KEYS[place];
      Object.assign(handle.querySelector("kbd"), { textContent: KEYS[place].toUpperCase(), hidden: false });
    }
    handle.addEventListener("click", () => {
      const radios = [...row.querySelectorAll("input")];
      mark(row, radios[(radios.findIndex((radio) => radio.checked) + 1) % radios.length]);
    });
  }

  function mark(row, radio) {
    radio.checked = true;
    said.textContent = `${row.querySelector(".name").textContent}: ${radio.parentElement.textContent}`;
    allowButtons();
  }

  function allowButtons() {
    none.disabled = Boolean(choices.querySelector("input:checked:not([value=''])"));
    // Names that came with the page must not let a stray Enter pass for a verdict.
    save.disabled = !none.disabled && [missing.defaultValue, ""].includes(missing.value.trim());
  }

  function addRow(id, names) {
    const row = document.getElementById("choice").content.firstElementChild.cloneNode(true);
    row.dataset.scenario = id;
    row.querySelector(".name").textContent = names.join(" / ");
    row.querySelector(".labels").setAttribute("aria-label", names[0]);
    for (const radio of row.querySelectorAll("input")) radio.name = `mark-${id}`;
    equip(row, choices.children.length);
    choices.append(row);
    return row;
  }

  // The last match is no scenario: it offers to name what was typed as missing.
  function take(match) {
    if (match) {
      const row = choices.querySelector(`[data-scenario="${match[0]}"]`) ?? addRow(...match);
      mark(row, row.querySelector("[value=central]"));
    } else {
      missing.value = [missing.value.trim(), search.value.trim()].filter(Boolean).join("; ");
      allowButtons();
    }
    closeSearch();
  }

  function closeSearch() {
    search.value = "";
    find();
    search.blur();
  }

  function find() {
    // Without its last "e", "bake" finds "baking".
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean).map((word) => word.replace(/(?<=...)e$/, ""));
    const fits = ([, names]) => words.every((word) => names.join(" ").toLowerCase().includes(word));
    matches = words.length ? [...everything.filter(fits).slice(0, MOST_FOUND), null] : [];
    found.replaceChildren(...matches.map(option));
    found.hidden = !matches.length;
    search.setAttribute("aria-expanded", !found.hidden);
    highlight(0);
  }

  function option(match, place) {
    const item = document.createElement("li");
    item.id = `found-${place}`;
    item.setAttribute("role", "option");
    item.textContent = match ? match[1].join(" / ") : `Name “${search.value.trim()}” as missing`;
    item.addEventListener("click", () => take(match));
    return item;
  }

  function highlight(place) {
    active = place;
    [...found.children].forEach((item, at) => item.setAttribute("aria-selected", at === place));
    search.setAttribute("aria-activedescendant", found.children[place]?.id ?? "");
    found.children[place]?.scrollIntoView({ block: "nearest" });
  }

  search.addEventListener("input", find);
  search.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (isComposing(event)) return;
    if (step && matches.length) highlight((active + step + matches.length) % matches.length);
    else if (event.key === "Enter" && matches.length) take(matches[active]);
    else if (event.key === "Enter" || event.key === "Escape") closeSearch();
    else return;
    event.preventDefault();
  });
  missing.addEventListener("keydown", (event) => shortcutOf(event) === "Escape" && missing.blur());
  missing.addEventListener("focus", () => missing.setSelectionRange(missing.value.length, missing.value.length));
  form.addEventListener("input", allowButtons);
  [...choices.children].forEach(equip);
  allowButtons();
})();
