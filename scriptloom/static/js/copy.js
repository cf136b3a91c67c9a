// <code>text</code> <button data-copy="text">
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  // navigator.clipboard is refused inside a provider's frame, and is missing on plain HTTP.
  getSelection().selectAllChildren(button.parentElement.querySelector("code"));
  const supply = (copying) => {
    copying.clipboardData.setData("text/plain", button.dataset.copy);
    copying.preventDefault();
  };
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  button.dataset.label ??= button.textContent;
  button.textContent = copied ? "Copied" : "Selected: copy it by hand";
  if (copied) setTimeout(() => (button.textContent = button.dataset.label), 1500);
});
