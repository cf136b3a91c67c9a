// The box in a table's head ticks every row. It stays hidden where scripts do not run.
const reveal = () => document.querySelector("#tick-all")?.removeAttribute("hidden");
reveal();
document.addEventListener("htmx:afterSettle", reveal);

document.addEventListener("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of target.form.querySelectorAll("[name=chosen]")) box.checked = target.checked;
});

// The table updates by itself, but not under someone who is choosing from it.
const inUse = (table) => table.id === "submissions" && table.matches(":focus-within, :has(:checked)");
document.addEventListener("htmx:beforeSwap", (event) => {
  if (inUse(event.detail.target)) event.detail.shouldSwap = false;
});
