import { useContext, useEffect, useRef, useState } from "react";
import { HostContext } from "./contexts.js";

const POLL_MS = 4000;
const UNREACHABLE = "Hermes did not answer. Check that it is running.";
const NOT_INSTALLED =
  "Psychopomp is not running in this Hermes. Turn it on with `hermes plugins enable psychopomp`, " +
  "then restart Hermes.";
const FAILED = "Hermes could not do that. `hermes psychopomp doctor` may say why.";

function explain(error) {
  const status = /\b[45]\d\d(?=:)/.exec(error?.message)?.[0];
  return status === "404" ? NOT_INSTALLED : status ? `${FAILED} (Error ${status})` : UNREACHABLE;
}

/** call(method, path, body?) gives the answer, or throws an error whose message is fit to show. */
function useCall() {
  const { send } = useContext(HostContext);
  return async (method, path, body) => {
    const answer = await send(path, { method, body }).catch((error) => {
      throw new Error(explain(error));
    });
    if (!answer.ok) throw new Error(answer.message);
    return answer;
  };
}

/** A GET's answer. The last good one stays while a later one fails, so that nothing on screen is lost. */
export function useRemote(path, { poll = false } = {}) {
  const call = useCall();
  const [state, setState] = useState({});
  const asked = useRef(0);
  const shown = useRef(0);
  const currentPath = useRef(path);

  async function reload() {
    const turn = ++asked.current;
    const result = await call("GET", currentPath.current).then(
      (data) => ({ data, error: "" }),
      (error) => ({ error: error.message }),
    );
    if (turn < shown.current) return;
    shown.current = turn;
    setState((before) => ({ ...before, ...result }));
  }

  useEffect(() => {
    currentPath.current = path;
    reload();
    if (!poll) return;
    const isWaiting = () => asked.current > shown.current;
    const timer = setInterval(() => document.hidden || isWaiting() || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, [path]);

  return { ...state, reload };
}

/** Something the user sets off, by `button` or `form`. A second press while it runs does nothing. */
export function useAction(perform) {
  const call = useCall();
  const isRunning = useRef(false);
  const [{ busy, error }, setState] = useState({ busy: false, error: "" });

  async function run(event) {
    event?.preventDefault();
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true, error: "" });
    const message = await perform(call).then(
      () => "",
      (failure) => failure.message,
    );
    isRunning.current = false;
    setState({ busy: false, error: message });
  }

  return {
    run,
    error,
    button: { onClick: run, "aria-busy": busy },
    form: { onSubmit: run, "aria-busy": busy, autoComplete: "off" },
  };
}
