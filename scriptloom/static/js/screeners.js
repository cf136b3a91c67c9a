// The count of the eligible is of the screeners as they were sent, so it goes while they differ.
(() => {
  const fields = [...document.querySelectorAll("#screeners :is(input:not([type=search]), textarea)")];
  const count = document.querySelector("#eligible [role=status]");
  if (!count) return;
  const isChanged = (field) => field.value !== field.defaultValue || field.checked !== field.defaultChecked;
  const update = () => (count.hidden = fields.some(isChanged));
  document.addEventListener("input", update);
  // Back brings typed values with it.
  window.addEventListener("pageshow", update);
})();
