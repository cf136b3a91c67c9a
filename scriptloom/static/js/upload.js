// Says at once when an upload is too large, and shows that a slow one is being read.
const picker = document.querySelector("#upload input[type=file]");

picker?.addEventListener("change", () => {
  const { maxFiles, maxBytes } = picker.form.dataset;
  const bytes = [...picker.files].reduce((sum, file) => sum + file.size, 0);
  const tooLarge = picker.files.length > maxFiles || bytes > maxBytes;
  picker.setCustomValidity(tooLarge ? "That is more than one upload takes. Upload the files in parts." : "");
  picker.reportValidity();
});

document.addEventListener("submit", (event) => {
  const status = event.target.querySelector("span[role=status]");
  if (status) status.textContent = "Reading the files…";
});

// The Back button may bring the page back as it was left.
window.addEventListener("pageshow", () => {
  document.querySelector("form span[role=status]")?.replaceChildren();
});
