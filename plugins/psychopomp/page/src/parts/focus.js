import { useEffect } from "react";

const PARTS = "li, form, article, section, header, [role=tabpanel]";

/** Scroll to an element without also shifting the host's own frame, as a plain scrollIntoView() can. */
export function reveal(element) {
  element.scrollIntoView({ block: "nearest", container: "nearest" });
}

/** Put the focus on a part of the page: on its heading, if it has one. */
export function land(part) {
  const headings = [...part.querySelectorAll("h1, h2, h3")];
  const target = headings.find((heading) => heading.checkVisibility()) ?? part;
  if (!target.hasAttribute("tabindex") && target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  reveal(target);
}

/**
 * When the control that has the focus goes, the focus moves to the nearest part that is left. It is also kept
 * in view as the page changes, until the reader scrolls for themselves.
 */
export function useKeptFocus(ref) {
  useEffect(() => {
    const root = ref.current;
    let trail = [];
    let isFollowing = false;

    function keep(changes = []) {
      if (trail.length && !trail[0].isConnected && document.activeElement === document.body) {
        const left = trail.find((element) => element.isConnected);
        const part = left?.closest(PARTS);
        land(root.contains(part) ? part : root);
      }
      const focused = document.activeElement;
      // The browser follows the caret in a text area, which may be taller than the window.
      if (!isFollowing || !root.contains(focused) || focused.matches("textarea")) return;
      const added = changes.flatMap((change) => [...change.addedNodes]);
      added.filter((node) => node.matches?.("[role=alert]") && node.isConnected).forEach(reveal);
      reveal(focused);
    }

    const follow = (value) => () => (isFollowing = value);
    const listeners = {
      focusin(event) {
        trail = event.composedPath().filter((node) => node instanceof Element);
        keep();
      },
      // Scrolling between a press and its release would make the click miss.
      pointerdown: follow(false),
      wheel: follow(false),
      click: follow(true),
      keydown: (event) => (isFollowing = ["Tab", "Enter", "Escape"].includes(event.key)),
    };
    const stop = new AbortController();
    for (const [type, listener] of Object.entries(listeners)) {
      root.addEventListener(type, listener, { capture: true, passive: true, signal: stop.signal });
    }
    // A scroll bar, or anything else of the host's, is the reader's own business.
    const leave = (event) => root.contains(event.target) || ((trail = []), (isFollowing = false));
    document.addEventListener("pointerdown", leave, { capture: true, signal: stop.signal });
    const observer = new MutationObserver(keep);
    observer.observe(root, { childList: true, subtree: true });
    return () => {
      stop.abort();
      observer.disconnect();
    };
  }, []);
}
