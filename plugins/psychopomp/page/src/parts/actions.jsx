import { Button } from "kit";
import { useContext, useEffect, useId, useState } from "react";
import { useAction } from "../backend.js";
import { HostContext, AppContext } from "../contexts.js";
import { Problem } from "./states.jsx";

const COPIED_MS = 2500;

/** A button that runs `perform(call)`, and shows beside it what went wrong. */
export function Act({ perform, ...props }) {
  const action = useAction(perform, { about: useContext(AppContext)?.status });
  return (
    <>
      <Button {...action.button} {...props} />
      <Problem>{action.error}</Problem>
    </>
  );
}

/** Asked in place: Desktop's own dialog confirms on Enter even while Cancel has the focus. */
export function Question({ yes, no, action, problem, onClose, children }) {
  const id = useId();
  const decline = () => action.isBusy || onClose();
  return (
    <div
      className="pp-question"
      role="alertdialog"
      aria-labelledby={id}
      onKeyDown={(event) => event.key === "Escape" && decline()}
    >
      <p id={id}>{children}</p>
      <div className="pp-row">
        <Button autoFocus aria-disabled={action.isBusy} onClick={decline}>
          {no}
        </Button>
        <Button look="main" {...action.button}>
          {yes}
        </Button>
        {problem ?? <Problem>{action.error}</Problem>}
      </div>
    </div>
  );
}

/** A button for something that cannot be undone, so it asks first. */
export function AskFirst({ question, yes, no = "Keep it", perform, ...props }) {
  const [stage, setStage] = useState("unasked");
  const action = useAction((call) => perform(call).then(close), { about: useContext(AppContext).status });

  function close() {
    action.forget();
    setStage("answered");
  }

  return stage === "asking" ? (
    <Question yes={yes} no={no} action={action} onClose={close}>
      {question}
    </Question>
  ) : (
    <Button look="quiet" autoFocus={stage === "answered"} onClick={() => setStage("asking")} {...props} />
  );
}

export function Copy({ text, children, ...props }) {
  const { copy } = useContext(HostContext);
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setCopied, COPIED_MS, false);
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function perform() {
    try {
      await copy(text);
    } catch {
      throw new Error("The clipboard is out of reach here. Select the text and copy it yourself.");
    }
    setCopied(true);
  }

  return (
    <Act perform={perform} aria-live="polite" {...props}>
      {isCopied ? "Copied" : children}
    </Act>
  );
}
