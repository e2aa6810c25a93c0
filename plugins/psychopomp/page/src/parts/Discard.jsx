import { Button } from "kit";
import { AskFirst } from "./actions.jsx";

/** A form's way out, which asks before it throws words away. */
export function Discard({ hasWords, onDiscard, children = "Cancel" }) {
  return hasWords ? (
    <AskFirst
      question="What you have written here will be lost."
      yes="Discard it"
      no="Keep writing"
      perform={async () => onDiscard()}
    >
      {children}
    </AskFirst>
  ) : (
    <Button look="quiet" onClick={onDiscard}>
      {children}
    </Button>
  );
}
