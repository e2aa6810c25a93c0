import { useContext, useEffect, useId, useRef, useState } from "react";
import { HostContext } from "./contexts.js";
import { useMemory } from "./memory.js";

const POLL_MS = 4000;
const PAUSE_IN_TYPING_MS = 350;
const PATIENCE_MS = 20_000;
/** For a request that carries files, or the whole Book. */
export const LONG_PATIENCE_MS = 180_000;

const UNREACHABLE = "Hermes did not answer. Check that it is running, and try again.";
const FAILED = "Hermes could not do that. `hermes psychopomp doctor` may say why.";
const BY_STATUS = {
  401: "Hermes no longer knows this window. Sign in again in another one, then come back and try again.",
  404:
    "Psychopomp is not running in this Hermes. Turn it on with `hermes plugins enable psychopomp`, " +
    "then restart Hermes.",
  413: "That is more than the server in front of Hermes takes at once. Try fewer or smaller files.",
};

function explain(error) {
  const status = /\b[45]\d\d(?=:)/.exec(error?.message)?.[0];
  return status ? (BY_STATUS[status] ?? `${FAILED} (Error ${status})`) : UNREACHABLE;
}

/** Sent with a write, so that the plugin knows it when it comes again. */
export function newRequestKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * call(method, path, body?, patience?) gives the answer, or throws an error whose message is fit to show.
 * It always does one or the other. When the plugin refused, the error has its answer as `refusal`.
 */
function useCall() {
  const { send } = useContext(HostContext);
  return async (method, path, body, timeoutMs = PATIENCE_MS) => {
    let timer;
    const silence = new Promise((_, giveUp) => (timer = setTimeout(giveUp, timeoutMs)));
    const answer = await Promise.race([send(path, { method, body, timeoutMs }), silence])
      .catch((error) => Promise.reject(new Error(explain(error))))
      .finally(() => clearTimeout(timer));
    if (!answer.ok) throw Object.assign(new Error(answer.message), { refusal: answer });
    return answer;
  };
}

/**
 * The answer to a question that changes nothing. It is asked again when `path`, `typed` or `stamp` changes,
 * and after a failure. The last good answer stays meanwhile, with `isCurrent` false.
 * `typed` is sent as a body once the typing pauses, so that it appears in no address and no log.
 * `firstPath` is a quicker way to the first answer.
 */
export function useRemote(path, { typed, stamp, poll = false, patience, firstPath = path } = {}) {
  const call = useCall();
  const question = JSON.stringify([path, typed, stamp]);
  const [state, setState] = useState({});
  const turns = useRef({ asked: 0, shown: 0 }).current;

  turns.ask = async () => {
    const turn = ++turns.asked;
    const result = await call(typed ? "POST" : "GET", turn === 1 ? firstPath : path, typed, patience).then(
      (data) => ({ data, error: "", hasFailed: false }),
      (error) => ({ error: error.message, hasFailed: !error.refusal }),
    );
    if (turn < turns.shown) return;
    turns.shown = turn;
    setState((before) => {
      const after = { ...before, ...result, question };
      return poll && JSON.stringify(after) === JSON.stringify(before) ? before : after;
    });
  };
  const reload = () => turns.ask();

  useEffect(() => {
    if (!path) return;
    if (!typed) return void reload();
    const timer = setTimeout(reload, PAUSE_IN_TYPING_MS);
    return () => clearTimeout(timer);
  }, [question]);

  useEffect(() => {
    if (!path || !(poll || state.hasFailed)) return;
    const again = () => document.hidden || turns.asked > turns.shown || reload();
    const timer = setInterval(again, POLL_MS);
    document.addEventListener("visibilitychange", again);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", again);
    };
  }, [path, state.hasFailed]);

  const isCurrent = state.question === question;
  return { data: state.data, error: isCurrent ? state.error : "", isCurrent, reload };
}

/**
 * Something the user sets off. A second press while it runs does nothing.
 * A refusal was about how things stood, so it lapses when `about` changes. With a `name`, the action is
 * still running, or still failed, after a visit to another view.
 */
export function useAction(perform, { about, name } = {}) {
  const call = useCall();
  const id = useId();
  const key = `doing ${name ?? id}`;
  const { memory } = useContext(HostContext);
  const [state, setState] = useMemory(key);
  const latest = useRef(about);
  latest.current = about;

  async function run(event) {
    event?.preventDefault();
    // By a double click's second half, the button may have become its own opposite.
    if (memory.get(key)?.isBusy || event?.detail > 1) return;
    setState({ isBusy: true });
    try {
      await perform(call);
      setState(null);
    } catch (failure) {
      setState({ failure, about: latest.current });
    }
  }

  const isBusy = Boolean(state?.isBusy);
  const hasLapsed = state?.failure?.refusal && state.about !== about;
  return {
    run,
    isBusy,
    error: (!hasLapsed && state?.failure?.message) || "",
    forget: () => isBusy || setState(null),
    button: { onClick: run, "aria-busy": isBusy },
  };
}
