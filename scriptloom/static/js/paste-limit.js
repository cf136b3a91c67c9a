// The server refuses a form of more than 2.5 MB outright, so say so while the text is still here.
const pasted = document.querySelector("textarea[name=text]");
pasted.addEventListener("input", () => {
  const bytes = new Blob([pasted.value.replaceAll("\n", "\r\n")]).size;
  pasted.setCustomValidity(bytes > 2_000_000 ? "This is more than 2 MB. Save it as a file, and choose that." : "");
});
