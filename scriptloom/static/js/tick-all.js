// The box in a table's head ticks every row. It stays hidden where scripts do not run.
const rowsOf = (head) => [...head.form.querySelectorAll("[name=chosen]")];

function showState() {
  const head = document.querySelector("#tick-all");
  if (!head) return;
  const rows = rowsOf(head);
  head.hidden = false;
  head.checked = rows.length > 0 && rows.every((box) => box.checked);
}
showState();
document.addEventListener("htmx:afterSettle", showState);

document.addEventListener("change", ({ target }) => {
  if (target.id === "tick-all") for (const box of rowsOf(target)) box.checked = target.checked;
  else if (target.name === "chosen") showState();
});

// The table updates by itself, but not under someone who is choosing from it.
const inUse = (table) => table.id === "submissions" && table.matches(":focus-within, :has(:checked)");
document.addEventListener("htmx:beforeSwap", (event) => {
  if (inUse(event.detail.target)) event.detail.shouldSwap = false;
});
