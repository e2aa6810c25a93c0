/** Scroll to an element without also shifting the host's own frame, as a plain scrollIntoView() can. */
export function reveal(element) {
  element.scrollIntoView({ block: "nearest", container: "nearest" });
}
