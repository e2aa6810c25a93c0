import { LockContext } from "../contexts.js";

/** A form that `action` sends. It is locked meanwhile, since what was typed then would be in no request. */
export function Form({ action, isLocked = action.isBusy, children, ...props }) {
  // A half-typed date reads as an empty one, so only the browser can tell that it was meant.
  function submit(event) {
    event.preventDefault();
    const unfinished = [...event.currentTarget.elements].find((control) => control.validity.badInput);
    unfinished ? unfinished.reportValidity() : action.run();
  }

  return (
    <form onSubmit={submit} aria-busy={isLocked} autoComplete="off" noValidate {...props}>
      <LockContext.Provider value={isLocked}>{children}</LockContext.Provider>
    </form>
  );
}

/** A key handler for a form that holds someone's writing: Enter in a one-line field moves on to the next. */
export function moveOnWithEnter(event) {
  if (event.key !== "Enter" || event.nativeEvent.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  const controls = [...event.currentTarget.elements].filter((control) => control.checkVisibility());
  controls[controls.indexOf(event.target) + 1]?.focus();
}
