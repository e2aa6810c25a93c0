const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** A key handler that makes a group of buttons one tab stop, within which the arrows move. */
export function moveWithArrows(event, onMove) {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const index = { Home: 0, End: -1 }[event.key] ?? buttons.indexOf(event.target) + STEPS[event.key];
  if (Number.isNaN(index) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = buttons.at(index % buttons.length);
  next.focus();
  onMove?.(next);
}
