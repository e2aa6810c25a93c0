const DOWNLOAD_MS = 60_000;

/** Hands the browser an HTML file, to put with its downloads. */
export function saveFile(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
