// <input data-filter="selector"> hides the elements that lack its text. Ticked ones stay in sight.
for (const field of document.querySelectorAll("[data-filter]")) {
  field.addEventListener("input", () => {
    const wanted = field.value.trim().toLowerCase();
    for (const row of document.querySelectorAll(field.dataset.filter)) {
      row.hidden = !row.textContent.toLowerCase().includes(wanted) && !row.querySelector(":checked");
    }
  });
  // Enter would press the form's first button.
  field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
}
