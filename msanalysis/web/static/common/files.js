// Files and text that the user brings, and files that the user saves. A source is what the server's /read takes.

import { element } from "./dom.js";
import { limits } from "./info.js";

export async function sourceOf(file) {
  if (!(file instanceof File)) return file;
  if (file.size > limits.file_bytes)
    throw new Error(`${file.name} is past this page's limit of ${limits.file_bytes / 1e6} MB a file.`);
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(file));
  if (reader.error) throw new Error(`${file.name} cannot be read. If it is a folder, drop the files that it holds.`);
  return { text: reader.result.split(",")[1] ?? "", base64: true, name: file.name.slice(-100) };
}

// take(items) gets a list of files, or of one source for some text.
export function onPick(input, take) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  };
}

export function onDropOrPaste(take) {
  const bring = (event, transfer) => {
    const files = [...transfer.files];
    const text = transfer.getData("text");
    event.preventDefault();
    if (files.length || text.trim()) take(files.length ? files : [{ text }]);
  };
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => bring(event, event.dataTransfer));
  document.addEventListener("paste", (event) => {
    if (event.clipboardData.files.length || !event.target.matches?.("input, textarea"))
      bring(event, event.clipboardData);
  });
}

export function save(filename, base64) {
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
  element("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
