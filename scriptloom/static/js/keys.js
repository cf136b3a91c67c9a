// What a key press means, whatever the keyboard. Every page loads this before its own scripts.

// Whether the key belongs to an input method. Safari sends the Enter that ends a composition after
// `compositionend`, so only its key code gives it away.
function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

// The key as shortcuts name it: "a", "7", "/" or "Enter". A key that belongs to an input method has no name.
function shortcutOf(event) {
  if (isComposing(event)) return "";
  // Autofill sends events that have no key.
  const { key = "", code = "" } = event;
  // On AZERTY and Czech keyboards the digits need Shift.
  if (code.startsWith("Digit") && !event.shiftKey && !/^\d$/.test(key)) return code.at(-1);
  // Latin letters go by what is printed on the key, other alphabets by its place.
  if (code.startsWith("Key") && /^(?!\p{Script=Latin})[\p{L}\p{M}]+$/u.test(key)) return code.at(-1).toLowerCase();
  return key.length === 1 ? key.toLowerCase() : key;
}
