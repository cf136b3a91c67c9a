// The box in a table's head ticks every row. It stays hidden where scripts do not run.
const reveal = () => document.querySelector("#tick-all")?.removeAttribute("hidden");
reveal();
document.addEventListener("htmx:afterSettle", reveal);

document.addEventListener("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of target.form.querySelectorAll("[name=chosen]")) box.checked = target.checked;
});
