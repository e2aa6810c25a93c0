// Generated from page/src by `python3 noxfile.py -s page`. Do not edit.

// src/jsx.js
import { createElement, Fragment } from "react";

// src/desktop/index.jsx
import * as sdk3 from "@hermes/plugin-sdk";

// src/memory.js
import { useContext, useEffect, useSyncExternalStore } from "react";

// src/contexts.js
import { createContext } from "react";
var HostContext = createContext(null);
var AppContext = createContext(null);
var LockContext = createContext(false);

// src/memory.js
var THROUGH_A_RELOAD = ["place", "page", "order"];
var Memory = class {
  #values = /* @__PURE__ */ new Map();
  #listeners = /* @__PURE__ */ new Set();
  #prefix;
  constructor(profile) {
    this.#prefix = `psychopomp/${profile ?? ""}/`;
    for (const name of THROUGH_A_RELOAD) {
      whereAllowed(() => this.#values.set(name, JSON.parse(sessionStorage.getItem(this.#prefix + name))));
    }
  }
  get(name) {
    return this.#values.get(name) ?? null;
  }
  set(name, value) {
    value ? this.#values.set(name, value) : this.#values.delete(name);
    if (THROUGH_A_RELOAD.includes(name)) whereAllowed(() => this.#store(this.#prefix + name, value));
    this.#listeners.forEach((listener) => listener());
  }
  #store(key, value) {
    const lost = [...value?.lost ?? [], ...(value?.uploads ?? []).map(({ name }) => name)];
    const text = JSON.stringify(
      lost.length ? { ...value, lost } : value,
      (name, part) => name === "uploads" ? [] : part
    );
    value ? sessionStorage.setItem(key, text) : sessionStorage.removeItem(key);
  }
  subscribe = (listener) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };
};
function whereAllowed(useStorage) {
  try {
    useStorage();
  } catch {
  }
}
var Memories = class {
  #profiles = /* @__PURE__ */ new Map();
  of(profile) {
    if (!this.#profiles.has(profile)) this.#profiles.set(profile, new Memory(profile));
    return this.#profiles.get(profile);
  }
  get hasUnsent() {
    const forms = [...this.#profiles.values()].flatMap((memory) => [
      memory.get("letter"),
      memory.get("page")
    ]);
    const hasCards = [...this.#profiles.values()].some(
      (memory) => memory.get("cards")?.some((card) => !card.isTaken)
    );
    return hasCards || forms.some((form) => form?.words || form?.text || form?.uploads.length);
  }
};
function useMemory(name) {
  const { memory } = useContext(HostContext);
  const value = useSyncExternalStore(memory.subscribe, () => memory.get(name));
  return [value, (next) => memory.set(name, typeof next === "function" ? next(memory.get(name)) : next)];
}
function usePlace() {
  const [place, setPlace] = useMemory("place");
  return [place ?? {}, (parts) => setPlace((before) => ({ ...before, ...parts }))];
}
function useWish(wish, grant, isReady = true) {
  const [{ wants }, go] = usePlace();
  useEffect(() => {
    if (wants !== wish || !isReady) return;
    go({ wants: null });
    grant();
  }, [wants, isReady]);
}

// src/desktop/kit.jsx
import * as sdk from "@hermes/plugin-sdk";
var VARIANTS = { main: "default", plain: "outline", quiet: "ghost" };
var { Checkbox, Input, Textarea } = sdk;
function Button2({ look = "plain", ...props }) {
  return /* @__PURE__ */ createElement(sdk.Button, { type: "button", className: `pp-button pp-${look}`, variant: VARIANTS[look], ...props });
}

// src/App.jsx
import { useEffect as useEffect9, useId as useId9, useState as useState10 } from "react";

// src/backend.js
import { useContext as useContext2, useEffect as useEffect2, useId, useRef, useState } from "react";
var POLL_MS = 4e3;
var PAUSE_IN_TYPING_MS = 350;
var PATIENCE_MS = 2e4;
var LONG_PATIENCE_MS = 18e4;
var UNREACHABLE = "Hermes did not answer. Check that it is running, and try again.";
var FAILED = "Hermes could not do that. `hermes psychopomp doctor` may say why.";
var BY_STATUS = {
  401: "Hermes no longer knows this window. Sign in again in another one, then come back and try again.",
  404: "Psychopomp is not running in this Hermes. Turn it on with `hermes plugins enable psychopomp`, then restart Hermes.",
  413: "That is more than the server in front of Hermes takes at once. Try fewer or smaller files."
};
function explain(error) {
  const status = /\b[45]\d\d(?=:)/.exec(error?.message)?.[0];
  return status ? BY_STATUS[status] ?? `${FAILED} (Error ${status})` : UNREACHABLE;
}
function newRequestKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
function useCall() {
  const { send: send2 } = useContext2(HostContext);
  return async (method, path, body, timeoutMs = PATIENCE_MS) => {
    let timer;
    const silence = new Promise((_, giveUp) => timer = setTimeout(giveUp, timeoutMs));
    const answer = await Promise.race([send2(path, { method, body, timeoutMs }), silence]).catch((error) => Promise.reject(new Error(explain(error)))).finally(() => clearTimeout(timer));
    if (!answer.ok) throw Object.assign(new Error(answer.message), { refusal: answer });
    return answer;
  };
}
function useRemote(path, { typed, stamp, poll = false, patience, firstPath = path } = {}) {
  const call = useCall();
  const question = JSON.stringify([path, typed, stamp]);
  const [state, setState] = useState({});
  const turns = useRef({ asked: 0, shown: 0 }).current;
  turns.ask = async () => {
    const turn = ++turns.asked;
    const result = await call(typed ? "POST" : "GET", turn === 1 ? firstPath : path, typed, patience).then(
      (data) => ({ data, error: "", hasFailed: false }),
      (error) => ({ error: error.message, hasFailed: !error.refusal })
    );
    if (turn < turns.shown) return;
    turns.shown = turn;
    setState((before) => {
      const after = { ...before, ...result, question };
      return poll && JSON.stringify(after) === JSON.stringify(before) ? before : after;
    });
  };
  const reload = () => turns.ask();
  useEffect2(() => {
    if (!path) return;
    if (!typed) return void reload();
    const timer = setTimeout(reload, PAUSE_IN_TYPING_MS);
    return () => clearTimeout(timer);
  }, [question]);
  useEffect2(() => {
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
function useAction(perform, { about, name } = {}) {
  const call = useCall();
  const id = useId();
  const key = `doing ${name ?? id}`;
  const { memory } = useContext2(HostContext);
  const [state, setState] = useMemory(key);
  const latest = useRef(about);
  latest.current = about;
  async function run(event) {
    event?.preventDefault();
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
    error: !hasLapsed && state?.failure?.message || "",
    forget: () => isBusy || setState(null),
    button: { onClick: run, "aria-busy": isBusy }
  };
}

// src/book/Book.jsx
import { useContext as useContext14, useRef as useRef5 } from "react";

// src/parts/Field.jsx
import { useContext as useContext3, useId as useId2 } from "react";
var NEARLY = 0.9;
function Field({ as: Control = Input, label, hint, limit, onChange, ...props }) {
  const id = useId2();
  const left = limit && props.value.length > limit * NEARLY ? limit - [...props.value].length : null;
  return /* @__PURE__ */ createElement("div", { className: "pp-field" }, /* @__PURE__ */ createElement("label", { htmlFor: id }, label), /* @__PURE__ */ createElement(
    Control,
    {
      id,
      dir: "auto",
      readOnly: useContext3(LockContext),
      "aria-describedby": hint && `${id}hint`,
      "aria-invalid": left < 0 || void 0,
      onChange: (event) => onChange(event.target.value),
      ...props
    }
  ), left !== null && /* @__PURE__ */ createElement(Room, { left, limit }), hint && /* @__PURE__ */ createElement("p", { id: `${id}hint`, className: "pp-soft" }, hint));
}
function Room({ left, limit }) {
  const [amount, most] = [Math.abs(left), limit].map((number) => number.toLocaleString("en-GB"));
  return left < 0 ? /* @__PURE__ */ createElement("p", { className: "pp-problem", role: "alert" }, "This is too long by ", amount, ": the limit is ", most, " characters.") : /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "There is room for ", amount, " more of ", most, " characters.");
}

// src/parts/focus.js
import { useEffect as useEffect3 } from "react";
var PARTS = "li, form, article, section, header, [role=tabpanel]";
function reveal(element) {
  element.scrollIntoView({ block: "nearest", container: "nearest" });
}
function land(part) {
  const headings = [...part.querySelectorAll("h1, h2, h3")];
  const target = headings.find((heading) => heading.checkVisibility()) ?? part;
  if (!target.hasAttribute("tabindex") && target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  reveal(target);
}
function useKeptFocus(ref) {
  useEffect3(() => {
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
      if (!isFollowing || !root.contains(focused) || focused.matches("textarea")) return;
      const added = changes.flatMap((change) => [...change.addedNodes]);
      added.filter((node) => node.matches?.("[role=alert]") && node.isConnected).forEach(reveal);
      reveal(focused);
    }
    const follow = (value) => () => isFollowing = value;
    const listeners = {
      focusin(event) {
        trail = event.composedPath().filter((node) => node instanceof Element);
        keep();
      },
      // Scrolling between a press and its release would make the click miss.
      pointerdown: follow(false),
      wheel: follow(false),
      click: follow(true),
      keydown: (event) => isFollowing = ["Tab", "Enter", "Escape"].includes(event.key)
    };
    const stop = new AbortController();
    for (const [type, listener] of Object.entries(listeners)) {
      root.addEventListener(type, listener, { capture: true, passive: true, signal: stop.signal });
    }
    const leave = (event) => root.contains(event.target) || (trail = [], isFollowing = false);
    document.addEventListener("pointerdown", leave, { capture: true, signal: stop.signal });
    const observer = new MutationObserver(keep);
    observer.observe(root, { childList: true, subtree: true });
    return () => {
      stop.abort();
      observer.disconnect();
    };
  }, []);
}

// src/parts/Drawing.jsx
var DRAWINGS = {
  sprig: {
    wash: "M32 22c-5-5-4-12 0-18 4 6 5 13 0 18zM32 36c-9 0-14-6-16-14 9 1 14 6 16 14zM32 36c9 0 14-6 16-14-9 1-14 6-16 14zM32 51c-11 1-18-5-22-13 11-1 18 4 22 13zM32 51c11 1 18-5 22-13-11-1-18 4-22 13z",
    line: "M32 61V18M32 36l-8-7M32 36l8-7M32 51l-11-7M32 51l11-7"
  },
  book: {
    wash: "M21 25a11 11 0 0 1 22 0c-4 0-8 2-11 5-3-3-7-5-11-5z",
    line: "M32 30c-6-6-16-6-24-4v25c8-2 18-2 24 4 6-6 16-6 24-4V26c-8-2-18-2-24 4v25M14 34c4-1 9 0 12 2M14 41c4-1 9 0 12 2M50 34c-4-1-9 0-12 2M50 41c-4-1-9 0-12 2M32 5v4M17 10l3 3M47 10l-3 3"
  },
  moon: {
    wash: "M30 11a21 21 0 1 0 22 29 18 18 0 0 1-22-29z",
    line: "M30 11a21 21 0 1 0 22 29 18 18 0 0 1-22-29zM44 13v8M40 17h8M54 24v5M51.5 26.5h5"
  },
  checkIns: {
    wash: "M16 13h32a9 9 0 0 1 9 9v14a9 9 0 0 1-9 9H28l-11 9v-9h-1a9 9 0 0 1-9-9V22a9 9 0 0 1 9-9z",
    line: "M16 13h32a9 9 0 0 1 9 9v14a9 9 0 0 1-9 9H28l-11 9v-9h-1a9 9 0 0 1-9-9V22a9 9 0 0 1 9-9zM19 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0M30 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0M41 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0"
  },
  lantern: {
    wash: "M22 23h20l3 27H19z",
    line: "M22 23h20l3 27H19zM19 23h26l-8-8H27zM17 50h30v6H17zM27.5 15a6 6 0 1 1 9 0M32 31c3 4 5 6 5 9a5 5 0 0 1-10 0c0-3 2-5 5-9zM6 36h5M53 36h5M9 25l4 2M55 25l-4 2"
  },
  letter: {
    wash: "M18 19h40L38 37z",
    line: "M18 19h40v29H18zM18 19l20 18 20-18M18 48l15-15M58 48L43 33M4 26h9M8 34h5M2 42h11"
  }
};
function Drawing({ name }) {
  const { wash, line } = DRAWINGS[name];
  return /* @__PURE__ */ createElement("svg", { className: "pp-drawing", viewBox: "0 0 64 64", "aria-hidden": "true" }, /* @__PURE__ */ createElement("path", { className: "pp-wash", d: wash }), /* @__PURE__ */ createElement("path", { d: line }));
}

// src/parts/states.jsx
function Message({ children }) {
  return children.split(/`([^`]+)`/).map((part, index) => index % 2 ? /* @__PURE__ */ createElement("code", { key: index }, part) : part);
}
function Problem({ onRetry, offer, children }) {
  if (!children) return null;
  return /* @__PURE__ */ createElement("div", { className: "pp-problem", role: "alert" }, /* @__PURE__ */ createElement("p", null, /* @__PURE__ */ createElement(Message, null, children)), onRetry && /* @__PURE__ */ createElement(Button2, { onClick: onRetry }, "Try again"), offer);
}
function Loading({ children }) {
  return /* @__PURE__ */ createElement("p", { className: "pp-loading", role: "status" }, children);
}
function Empty({ drawing, title, children }) {
  return /* @__PURE__ */ createElement("div", { className: "pp-empty" }, /* @__PURE__ */ createElement(Drawing, { name: drawing }), /* @__PURE__ */ createElement("h2", null, title), children);
}

// src/words.js
var PAGE_PROMPT = "Let's write my page.";
var CONFIDENTIAL_WINDOW = "Sealed letter, for no other eyes";
function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
var formats = /* @__PURE__ */ new Map();
function spellMoment(seconds, style = { dateStyle: "long" }) {
  const key = JSON.stringify(style);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat("en-GB", style));
  return formats.get(key).format(seconds * 1e3);
}
function spellDay(day, style, daysLater = 0) {
  return spellMoment(Date.parse(day) / 1e3 + daysLater * 86400, { ...style, timeZone: "UTC" });
}
function yearOf(day) {
  return Number(day.slice(0, 4));
}

// src/book/Contents.jsx
import { useContext as useContext4, useEffect as useEffect4, useRef as useRef2 } from "react";

// src/parts/arrows.js
var STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
function moveWithArrows(event, onMove) {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const index = { Home: 0, End: -1 }[event.key] ?? buttons.indexOf(event.target) + STEPS[event.key];
  if (Number.isNaN(index) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = buttons.at(index % buttons.length);
  next.focus();
  onMove?.(next);
}

// src/book/Contents.jsx
function Contents({ pages, chosenId, onTurn, onRead, label = "Contents", withYears }) {
  const list = useRef2(null);
  useEffect4(() => {
    const row = list.current?.querySelector("[aria-current=true]");
    if (!row) return;
    const { scrollTop, clientHeight } = list.current;
    const lowest = row.offsetTop + row.offsetHeight - clientHeight;
    list.current.scrollTop = Math.min(row.offsetTop, Math.max(scrollTop, lowest));
  }, [chosenId, pages.length]);
  if (!pages.length) return null;
  const stop = pages.find(({ id }) => id === chosenId) ?? pages[0];
  return /* @__PURE__ */ createElement(
    "ol",
    {
      className: "pp-contents",
      "aria-label": label,
      ref: list,
      onKeyDown: (event) => moveWithArrows(event, (button) => onTurn(pages[button.value]))
    },
    pages.map((page, index) => /* @__PURE__ */ createElement("li", { key: page.id }, /* @__PURE__ */ createElement(
      "button",
      {
        type: "button",
        value: index,
        "aria-current": page.id === chosenId,
        tabIndex: page === stop ? 0 : -1,
        onClick: () => onRead(page)
      },
      /* @__PURE__ */ createElement("bdi", null, page.heading),
      /* @__PURE__ */ createElement("span", { className: "pp-soft" }, page.is_draft ? "Draft \xB7 " : page.kept_back && "Kept back \xB7 ", spellDay(page.day, {
        day: "numeric",
        month: "short",
        year: withYears || page.is_draft ? "numeric" : void 0
      })),
      page.excerpt && /* @__PURE__ */ createElement("small", { className: "pp-soft", dir: "auto" }, page.excerpt)
    )))
  );
}
function Found({ query, ...list }) {
  const { book_stamp } = useContext4(AppContext).status;
  const { data, error, reload } = useRemote("/search", { typed: { query }, stamp: book_stamp });
  if (error) return /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error);
  return /* @__PURE__ */ createElement("div", { className: "pp-stack" }, /* @__PURE__ */ createElement("p", { className: "pp-soft", role: "status" }, data ? summary(data) : "Looking\u2026"), /* @__PURE__ */ createElement(Contents, { label: "Pages found", pages: data?.pages ?? [], withYears: true, ...list }));
}
function summary({ total, pages }) {
  if (!total) return "No page has all of those words.";
  return `${count(total, "page")} found${pages.length < total ? `. Here are the latest ${pages.length}` : ""}.`;
}

// src/book/OpenPage.jsx
import { useContext as useContext9 } from "react";

// src/parts/actions.jsx
import { useContext as useContext5, useEffect as useEffect5, useId as useId3, useState as useState2 } from "react";
var COPIED_MS = 2500;
function Act({ perform, ...props }) {
  const action = useAction(perform, { about: useContext5(AppContext)?.status });
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Button2, { ...action.button, ...props }), /* @__PURE__ */ createElement(Problem, null, action.error));
}
function Question({ yes, no, action, problem, onClose, children }) {
  const id = useId3();
  const decline = () => action.isBusy || onClose();
  return /* @__PURE__ */ createElement(
    "div",
    {
      className: "pp-question",
      role: "alertdialog",
      "aria-labelledby": id,
      onKeyDown: (event) => event.key === "Escape" && decline()
    },
    /* @__PURE__ */ createElement("p", { id }, children),
    /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { autoFocus: true, "aria-disabled": action.isBusy, onClick: decline }, no), /* @__PURE__ */ createElement(Button2, { look: "main", ...action.button }, yes), problem ?? /* @__PURE__ */ createElement(Problem, null, action.error))
  );
}
function AskFirst({ question, yes, no = "Keep it", perform, ...props }) {
  const [stage, setStage] = useState2("unasked");
  const action = useAction((call) => perform(call).then(close), { about: useContext5(AppContext).status });
  function close() {
    action.forget();
    setStage("answered");
  }
  return stage === "asking" ? /* @__PURE__ */ createElement(Question, { yes, no, action, onClose: close }, question) : /* @__PURE__ */ createElement(Button2, { look: "quiet", autoFocus: stage === "answered", onClick: () => setStage("asking"), ...props });
}
function Copy({ text, children, ...props }) {
  const { copy } = useContext5(HostContext);
  const [isCopied, setCopied] = useState2(false);
  useEffect5(() => {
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
  return /* @__PURE__ */ createElement(Act, { perform, "aria-live": "polite", ...props }, isCopied ? "Copied" : children);
}

// src/watch/Kit.jsx
import { useContext as useContext6, useEffect as useEffect6, useRef as useRef3, useState as useState3 } from "react";

// src/parts/Form.jsx
function Form({ action, isLocked = action.isBusy, children, ...props }) {
  function submit(event) {
    event.preventDefault();
    const unfinished = [...event.currentTarget.elements].find((control) => control.validity.badInput);
    unfinished ? unfinished.reportValidity() : action.run();
  }
  return /* @__PURE__ */ createElement("form", { onSubmit: submit, "aria-busy": isLocked, autoComplete: "off", noValidate: true, ...props }, /* @__PURE__ */ createElement(LockContext.Provider, { value: isLocked }, children));
}
function moveOnWithEnter(event) {
  if (event.key !== "Enter" || event.nativeEvent.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  const controls = [...event.currentTarget.elements].filter((control) => control.checkVisibility());
  controls[controls.indexOf(event.target) + 1]?.focus();
}

// src/parts/saving.js
var DOWNLOAD_MS = 6e4;
function saveFile(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

// src/parts/Standing.jsx
function Standing({ sentence, is_failing, test }) {
  return /* @__PURE__ */ createElement("div", { className: "pp-soft", role: "status" }, /* @__PURE__ */ createElement("p", { className: is_failing ? "pp-fails" : void 0 }, /* @__PURE__ */ createElement(Message, null, sentence)), test && /* @__PURE__ */ createElement("p", null, test));
}
function Detail({ children }) {
  return /* @__PURE__ */ createElement("p", { className: "pp-soft" }, /* @__PURE__ */ createElement(Message, null, children));
}

// src/watch/Kit.jsx
var POLL_MS2 = 2e3;
function Kit({ detail }) {
  const [order] = useMemory("order");
  const [sheets] = useMemory("cards");
  return /* @__PURE__ */ createElement("section", { className: "pp-stack", "aria-label": "The kit" }, /* @__PURE__ */ createElement(Detail, null, detail), sheets && order ? /* @__PURE__ */ createElement(Sheets, null) : order ? /* @__PURE__ */ createElement(Agreeing, null) : /* @__PURE__ */ createElement(Choices, null));
}
function StillHeld({ id }) {
  const { kit } = useContext6(AppContext).status;
  const { data, error } = useRemote(kit.exists && `/kit/holding/${id}`);
  return kit.exists && ` ${data?.sentence ?? (error ? "A kit may still hold it." : "Looking in your kits\u2026")}`;
}
function Choices() {
  const { status, changed } = useContext6(AppContext);
  const { kit } = status;
  const [, setOrder] = useMemory("order");
  const [numbers, setNumbers] = useState3({ shares: `${kit.shares || 3}`, needed: `${kit.needed || 2}` });
  const ask = (body) => async (call) => setOrder(await call("POST", "/kit/cards", body));
  const asking = useAction(ask({ shares: Number(numbers.shares), needed: Number(numbers.needed) }), {
    about: numbers
  });
  const field = (name) => ({
    type: "number",
    min: 1,
    value: numbers[name],
    onChange: (value) => setNumbers({ ...numbers, [name]: value })
  });
  async function save(call) {
    const { id, name, left_out } = await call("POST", "/kit", void 0, LONG_PATIENCE_MS);
    const pieces = [];
    for (let offset = 0; offset !== null; ) {
      const piece = await call("POST", "/kit/piece", { id, offset }, LONG_PATIENCE_MS);
      pieces.push(new Blob([piece.text]));
      offset = piece.next;
    }
    saveFile(name, pieces);
    await changed("Your kit is saved. Copy it to places that will outlive this machine.");
    if (left_out.length) throw new Error(left_out.join(" "));
  }
  const form = /* @__PURE__ */ createElement(Form, { className: "pp-stack", action: asking }, /* @__PURE__ */ createElement("div", { className: "pp-pair" }, /* @__PURE__ */ createElement(Field, { label: "Cards to make", ...field("shares") }), /* @__PURE__ */ createElement(Field, { label: "Cards needed to open it", ...field("needed") })), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { type: "submit", "aria-busy": asking.isBusy }, kit.shares ? "Replace the family\u2019s cards" : "Make the cards"), /* @__PURE__ */ createElement(Problem, null, asking.error)));
  if (!kit.shares) {
    return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "A kit is one file with your Book and letters, and printed cards that open it together."), form);
  }
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Act, { look: kit.is_stale ? "main" : "plain", perform: save }, "Save the kit"), kit.without_a_card.length > 0 && /* @__PURE__ */ createElement(Act, { perform: ask({}) }, "Make a card for ", kit.without_a_card.join(", "))), /* @__PURE__ */ createElement("details", null, /* @__PURE__ */ createElement("summary", null, "A card is lost"), /* @__PURE__ */ createElement("div", { className: "pp-stack" }, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "The cards that you replace open no newer kit, but still open the older ones."), form, /* @__PURE__ */ createElement("div", { className: "pp-row" }, kit.with_a_card.map((name) => /* @__PURE__ */ createElement(Act, { key: name, perform: ask({ card_for: name }) }, "Replace ", name, "\u2019s card"))))));
}
function Agreeing() {
  const [order, setOrder] = useMemory("order");
  const [, setSheets] = useMemory("cards");
  const collecting = useAction(
    async (call) => {
      const { cards } = await call("POST", "/kit/cards/collect", { ticket: order.ticket }, LONG_PATIENCE_MS);
      if (cards.length) setSheets(cards);
    },
    { name: `collecting ${order.ticket}` }
  );
  useEffect6(() => {
    const timer = setInterval(collecting.run, POLL_MS2);
    return () => clearInterval(timer);
  }, [order]);
  const [problem, setProblem] = useState3("");
  useEffect6(() => void (collecting.isBusy || setProblem(collecting.error)), [collecting.isBusy]);
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("p", null, "Cards open your letters, so Hermes needs to hear from you. Send it this in your chat, and come back here."), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("code", { className: "pp-command" }, order.command), /* @__PURE__ */ createElement(Copy, { text: order.command }, "Copy the command"), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => setOrder(null) }, "Cancel")), /* @__PURE__ */ createElement(Problem, null, problem));
}
function Sheets() {
  const { changed } = useContext6(AppContext);
  const [order, setOrder] = useMemory("order");
  const [sheets, setSheets] = useMemory("cards");
  const left = sheets.filter((sheet) => !sheet.isTaken);
  const close = () => (setSheets(null), setOrder(null));
  const take = (sheet) => (hand) => async (call) => {
    await call("POST", "/kit/cards/use", { ticket: order.ticket }, LONG_PATIENCE_MS);
    hand();
    setSheets(
      (all) => all?.map((other) => other.name === sheet.name ? { ...other, isTaken: true } : other)
    );
    await changed();
  };
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("p", { className: "pp-label" }, CONFIDENTIAL_WINDOW), /* @__PURE__ */ createElement("p", null, "These cards are shown only once. Choose each holder\u2019s language, print or save each card, and give each to a different person. Keep no card beside the kit."), sheets.map((sheet) => /* @__PURE__ */ createElement(Sheet, { key: sheet.name, ...sheet, take: take(sheet) })), /* @__PURE__ */ createElement("div", { className: "pp-row" }, left.length === sheets.length ? /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: close }, "Discard these cards") : left.length ? /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "Still to print or save: ", left.map((sheet) => sheet.title).join(", "), ".") : /* @__PURE__ */ createElement(Button2, { look: "main", onClick: close }, "I have them all")));
}
function Sheet({ title, name, html, take }) {
  const frame = useRef3(null);
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(
    "iframe",
    {
      ref: frame,
      className: "pp-sheet",
      title,
      sandbox: "allow-same-origin allow-modals",
      srcDoc: html
    }
  ), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Act, { perform: take(() => frame.current.contentWindow.print()) }, "Print ", title), /* @__PURE__ */ createElement(Act, { perform: take(() => saveFile(name, [html])) }, "Save ", title)));
}

// src/book/Leaf.jsx
import { useState as useState4 } from "react";
function Leaf({ page, children }) {
  return /* @__PURE__ */ createElement("article", { className: "pp-paper pp-leaf" }, /* @__PURE__ */ createElement("header", { "aria-live": "polite" }, /* @__PURE__ */ createElement("p", { className: "pp-label" }, page.occasion, page.is_draft ? " \xB7 Draft" : page.kept_back && " \xB7 Kept back"), /* @__PURE__ */ createElement("h2", { dir: "auto" }, page.heading)), /* @__PURE__ */ createElement("div", { className: "pp-prose" }, page.stanzas.map((stanza, index) => /* @__PURE__ */ createElement("p", { key: index, dir: "auto" }, stanza)), page.files.map(
    (file, index) => file.is_photo ? /* @__PURE__ */ createElement(
      Photo,
      {
        key: file.id,
        pageId: page.id,
        file,
        alt: `Photo ${index + 1} of \u201C${page.heading}\u201D`
      }
    ) : /* @__PURE__ */ createElement(VoiceNote, { key: file.id, pageId: page.id, file })
  )), /* @__PURE__ */ createElement("footer", { className: "pp-stack" }, children));
}
function useFile(pageId, file, isWanted = true) {
  return useRemote(isWanted && `/pages/${pageId}/files/${file.id}`, { patience: LONG_PATIENCE_MS });
}
function Photo({ pageId, file, alt }) {
  const { data, error } = useFile(pageId, file);
  return data ? /* @__PURE__ */ createElement("img", { src: data.src, alt }) : /* @__PURE__ */ createElement(Problem, null, error);
}
function VoiceNote({ pageId, file }) {
  const [isWanted, setWanted] = useState4(false);
  const { data, error } = useFile(pageId, file, isWanted);
  return /* @__PURE__ */ createElement("section", { className: "pp-row pp-centred" }, data ? /* @__PURE__ */ createElement("audio", { controls: true, autoPlay: true, src: data.src, "aria-label": "A voice note" }) : /* @__PURE__ */ createElement(Button2, { "aria-busy": isWanted && !error, onClick: () => setWanted(true) }, "Play the voice note"), /* @__PURE__ */ createElement(Problem, null, error));
}

// src/book/writing.js
import { useContext as useContext8 } from "react";

// src/parts/Files.jsx
import { useContext as useContext7, useRef as useRef4, useState as useState5 } from "react";
function asSent(uploads) {
  return uploads.map(({ name, type, src }) => ({ name, type, content: src.slice(src.indexOf(",") + 1) }));
}
function read(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, type: file.type, src: reader.result });
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}
var isHeic = ({ name, type }) => /[./]hei[cf]$/i.test(name) || /hei[cf]/.test(type);
function Decoder() {
  const { data, reload } = useRemote("/decoder");
  if (!data || data.is_installed) return null;
  return /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("p", { className: "pp-grows" }, "To read a HEIC photo, Hermes needs pillow-heif, a download of about 15 MB."), /* @__PURE__ */ createElement(Act, { perform: (call) => call("POST", "/decoder", void 0, LONG_PATIENCE_MS).then(reload) }, "Install it"));
}
function Files({ uploads, onChange, stored = [], takesDocuments = false }) {
  const { limits } = useContext7(AppContext).status;
  const isLocked = useContext7(LockContext);
  const input = useRef4(null);
  const [problem, setProblem] = useState5("");
  async function add(files) {
    const large = files.find((file) => file.size > limits.file_bytes);
    if (large) throw new Error(`${large.name} is too large: the limit is ${limits.file_bytes / 1e6} MB.`);
    if (stored.length + uploads.length + files.length > limits.files) {
      throw new Error(`There is room for ${limits.files} files at most.`);
    }
    const added = await Promise.all(files.map(read));
    onChange((before) => [...before, ...added]);
  }
  function chosen({ target }) {
    setProblem("");
    add([...target.files]).catch((error) => setProblem(error.message));
    target.value = "";
  }
  const items = [
    ...stored,
    ...uploads.map((upload) => ({
      name: upload.name,
      picture: upload.type.startsWith("image/") && !isHeic(upload) && /* @__PURE__ */ createElement("img", { src: upload.src, alt: "" }),
      remove: () => onChange((before) => before.filter((other) => other !== upload))
    }))
  ];
  return /* @__PURE__ */ createElement("section", { className: "pp-stack", "aria-label": "Photos and voice notes" }, items.length > 0 && /* @__PURE__ */ createElement("ul", { className: "pp-files" }, items.map(({ name, picture, remove }, index) => /* @__PURE__ */ createElement("li", { key: `${index} ${name}`, className: "pp-row" }, picture, /* @__PURE__ */ createElement("bdi", { className: "pp-soft pp-grows" }, name), /* @__PURE__ */ createElement(Button2, { look: "quiet", "aria-label": `Remove ${name}`, onClick: () => isLocked || remove() }, "Remove")))), uploads.some(isHeic) && /* @__PURE__ */ createElement(Decoder, null), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(
    "input",
    {
      ref: input,
      type: "file",
      accept: takesDocuments ? void 0 : "image/*,audio/*,.heic,.heif,.webm",
      multiple: true,
      hidden: true,
      onChange: chosen
    }
  ), /* @__PURE__ */ createElement(Button2, { onClick: () => isLocked || input.current.click() }, takesDocuments ? "Add photos, a voice note or a document" : "Add photos or a voice note"), /* @__PURE__ */ createElement(Problem, null, problem)));
}

// src/book/writing.js
var FIELDS = ["title", "date", "text"];
function useWriting() {
  const [form, setForm] = useMemory("page");
  const { memory } = useContext8(HostContext);
  const [, go] = usePlace();
  function open(base) {
    const { title, date, text } = base;
    setForm(
      (before) => before ?? { title, date, text, base, uploads: [], dropped: [], request: newRequestKey() }
    );
    go({ chapter: "Book" });
  }
  return {
    form,
    setForm,
    current: () => memory.get("page"),
    begin: ({ date }) => open({ title: "", text: "", date, files: [] }),
    edit: (page) => open(baseOf(page))
  };
}
function baseOf({ id, version, title, text, day, files, kind, kept_back }) {
  return { id, version, title, text, date: day, files, kind, kept_back };
}
function keptFiles({ base, dropped }) {
  return base.files.filter(({ id }) => !dropped.includes(id));
}
function isChanged(form) {
  return FIELDS.some((name) => form[name] !== form.base[name]) || form.uploads.length + form.dropped.length > 0;
}
function rebased(form, page) {
  const base = baseOf(page);
  const isMine = (name) => form[name] !== form.base[name];
  const theirs = FIELDS.filter((name) => !isMine(name)).map((name) => [name, base[name]]);
  return {
    form: { ...form, ...Object.fromEntries(theirs), base },
    clashes: FIELDS.filter(
      (name) => isMine(name) && base[name] !== form.base[name] && base[name] !== form[name]
    )
  };
}
function asNew(form) {
  const { kind, kept_back } = form.base;
  const base = { title: "", text: "", date: form.date, files: [], kind, kept_back };
  return { ...form, base, dropped: [], request: newRequestKey() };
}
function send(call, form) {
  const { title, text, date, request, base, uploads } = form;
  const body = { title, text, date, request, files: asSent(uploads) };
  const patience = uploads.length ? LONG_PATIENCE_MS : void 0;
  if (!base.id)
    return call("POST", "/pages", { ...body, kind: base.kind, kept_back: base.kept_back }, patience);
  const keep_files = keptFiles(form).map(({ id }) => id);
  return call("PATCH", `/pages/${base.id}`, { ...body, version: base.version, keep_files }, patience);
}

// src/book/OpenPage.jsx
function OpenPage({ page }) {
  const { status, changed } = useContext9(AppContext);
  const { edit } = useWriting();
  const [, go] = usePlace();
  const { id, kept_back } = page;
  const change = (notice, method, path, body) => async (call) => {
    go({ pageId: id });
    await call(method, `/pages/${id}${path}`, body);
    await changed(notice);
  };
  const mayBeInAKit = status.kit.exists && !page.is_draft && !kept_back;
  const keptNotice = kept_back ? "The page will be shared." : "The page is yours alone, and will not be shared.";
  return /* @__PURE__ */ createElement(Leaf, { page }, /* @__PURE__ */ createElement("div", { className: "pp-row pp-centred" }, page.is_draft && /* @__PURE__ */ createElement(Act, { look: "main", perform: change("The page is in your Book.", "POST", "/add") }, "Add to my Book"), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => edit(page) }, "Edit"), mayBeInAKit && /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: /* @__PURE__ */ createElement(Fragment, null, "The page will be left out of the shared Book.", /* @__PURE__ */ createElement(StillHeld, { id })),
      yes: "Keep it back",
      no: "Leave it shared",
      perform: change("The page is kept back.", "PATCH", "", { kept_back: true })
    },
    "Keep it back"
  ), !page.is_draft && !mayBeInAKit && /* @__PURE__ */ createElement(Act, { look: "quiet", perform: change(keptNotice, "PATCH", "", { kept_back: !kept_back }) }, kept_back ? "Share it again" : "Keep it back"), /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: /* @__PURE__ */ createElement(Fragment, null, "The page will be gone from your Book for good.", /* @__PURE__ */ createElement(StillHeld, { id })),
      yes: "Delete it",
      perform: change("The page is deleted.", "DELETE", "")
    },
    "Delete"
  )));
}

// src/book/PageForm.jsx
import { useContext as useContext10, useId as useId5 } from "react";

// src/parts/Discard.jsx
function Discard({ hasWords, onDiscard, children = "Cancel" }) {
  return hasWords ? /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: "What you have written here will be lost.",
      yes: "Discard it",
      no: "Keep writing",
      perform: async () => onDiscard()
    },
    children
  ) : /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: onDiscard }, children);
}

// src/parts/Unsent.jsx
function Unsent({ words, children }) {
  return /* @__PURE__ */ createElement(Problem, { offer: words.trim() && /* @__PURE__ */ createElement(Copy, { text: words }, "Copy my words") }, children);
}

// src/book/Clash.jsx
import { useId as useId4 } from "react";
function Clash({ form, page, onSave, onDiscard }) {
  const id = useId4();
  return /* @__PURE__ */ createElement("div", { className: "pp-question", role: "alertdialog", "aria-labelledby": id }, /* @__PURE__ */ createElement("p", { id }, "This page was changed elsewhere while you were writing. Nothing has been overwritten."), /* @__PURE__ */ createElement("div", { className: "pp-pair pp-versions" }, /* @__PURE__ */ createElement(Version, { name: "Yours", ...form }), /* @__PURE__ */ createElement(Version, { name: "Now in your Book", ...page, date: page.day })), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { look: "main", autoFocus: true, onClick: () => onSave(asNew(form)) }, "Keep both, as two pages"), /* @__PURE__ */ createElement(Button2, { onClick: () => onSave(rebased(form, page).form) }, "Keep only mine"), /* @__PURE__ */ createElement(Discard, { hasWords: true, onDiscard }, "Keep only the other")));
}
function Version({ name, title, date, text }) {
  return /* @__PURE__ */ createElement("section", { "aria-label": name, tabIndex: 0 }, /* @__PURE__ */ createElement("p", { className: "pp-label" }, name), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, /* @__PURE__ */ createElement("bdi", null, title || "No title"), date && `, ${spellDay(date, { dateStyle: "long" })}`), /* @__PURE__ */ createElement("p", { className: "pp-prose", dir: "auto" }, text));
}
function Gone({ form, onSave, onDiscard }) {
  const id = useId4();
  return /* @__PURE__ */ createElement("div", { className: "pp-question", role: "alertdialog", "aria-labelledby": id }, /* @__PURE__ */ createElement("p", { id }, "This page was deleted elsewhere while you were writing", form.base.files.length > 0 && ", with the files that it had", ". Your words are still here."), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { look: "main", autoFocus: true, onClick: () => onSave(asNew(form)) }, "Save it as a new page"), /* @__PURE__ */ createElement(Discard, { hasWords: true, onDiscard })));
}

// src/book/PageForm.jsx
function PageForm() {
  const { status, changed } = useContext10(AppContext);
  const { form, setForm, current } = useWriting();
  const [, go] = usePlace();
  const headingId = useId5();
  const { base, obstacle } = form;
  async function save(call, sent = current()) {
    try {
      const { page } = await send(call, sent);
      await changed(sent.base.id ? "Your changes are saved." : "The page is in your Book.");
      go({ year: yearOf(page.day), pageId: page.id, query: "", view: "page", wants: "the page" });
      setForm(null);
    } catch (error) {
      const { reason, page } = error.refusal ?? {};
      if (reason === "gone") return setForm({ ...sent, obstacle: { reason } });
      if (reason !== "clash") throw error;
      const merged = rebased(sent, page);
      if (merged.clashes.length) return setForm({ ...sent, obstacle: { reason, page } });
      setForm(merged.form);
      await save(call, merged.form);
    }
  }
  const saving = useAction(save, { name: "saving the page", about: form });
  function saveAs(next) {
    setForm({ ...next, obstacle: null });
    saving.run();
  }
  function close() {
    saving.forget();
    go(base.id ? { wants: "the page" } : { view: null, wants: "the contents" });
    setForm(null);
  }
  const change = (name) => (value) => setForm(
    (before) => before && { ...before, [name]: typeof value === "function" ? value(before[name]) : value }
  );
  const field = (name) => ({ value: form[name], onChange: change(name) });
  const stored = keptFiles(form).map((file, index) => ({
    name: `${file.is_photo ? "Photo" : "Voice note"} ${index + 1}`,
    picture: file.is_photo && /* @__PURE__ */ createElement(Photo, { pageId: base.id, file, alt: "" }),
    remove: () => change("dropped")([...form.dropped, file.id])
  }));
  const lost = [...new Set(form.lost)].filter((name) => !form.uploads.some((file) => file.name === name));
  const Obstacle = { clash: Clash, gone: Gone }[obstacle?.reason];
  return /* @__PURE__ */ createElement(
    Form,
    {
      className: "pp-paper pp-narrow pp-stack",
      "aria-labelledby": headingId,
      action: saving,
      onKeyDown: moveOnWithEnter
    },
    /* @__PURE__ */ createElement("h2", { id: headingId }, base.id ? "Edit this page" : "A page of your life"),
    /* @__PURE__ */ createElement(Field, { label: "Title (optional)", autoFocus: true, limit: status.limits.name, ...field("title") }),
    /* @__PURE__ */ createElement(
      Field,
      {
        as: Textarea,
        label: "Your page",
        hint: "What did you do? What moved you? Who did you love, and what are you grateful for?",
        rows: 12,
        limit: status.limits.text,
        ...field("text")
      }
    ),
    /* @__PURE__ */ createElement("div", { className: "pp-pair" }, /* @__PURE__ */ createElement(Field, { label: "Its day", type: "date", max: status.today, ...field("date") })),
    /* @__PURE__ */ createElement(Problem, null, lost.length > 0 && `The reload dropped ${lost.join(", ")}. Add ${lost.length > 1 ? "them" : "it"} again.`),
    /* @__PURE__ */ createElement(Files, { uploads: form.uploads, onChange: change("uploads"), stored }),
    Obstacle ? /* @__PURE__ */ createElement(Obstacle, { form, page: obstacle.page, onSave: saveAs, onDiscard: close }) : /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { look: "main", type: "submit", "aria-busy": saving.isBusy }, saving.isBusy ? "Saving\u2026" : base.id ? "Save" : "Add to my Book"), !saving.isBusy && /* @__PURE__ */ createElement(Discard, { hasWords: isChanged(form), onDiscard: close }), /* @__PURE__ */ createElement(Unsent, { words: form.text }, saving.error))
  );
}

// src/book/Preview.jsx
import { useContext as useContext11 } from "react";

// src/book/printing.js
import { useEffect as useEffect7 } from "react";
var ALONE = `
  html, body { display: block !important; height: auto !important; max-height: none !important;
    overflow: visible !important; background: #fff !important; color-scheme: light !important; }
  html { font-size: 10.5pt !important; }
  body > :not(.pp-printed), body::before, body::after { display: none !important; }
  .pp-printed { display: block !important; color: var(--ink); font: 1.15rem/1.7 var(--serif); }`;
function usePrinted(html) {
  useEffect7(() => {
    if (!html) return;
    const book = new DOMParser().parseFromString(html, "text/html");
    const { lang, dir } = book.documentElement;
    const styles = book.querySelector("style");
    const sheet = document.createElement("style");
    Object.assign(sheet, { media: "print", textContent: styles.textContent + ALONE });
    const printed = Object.assign(document.createElement("div"), { className: "pp-printed", lang, dir });
    printed.style.display = "none";
    printed.attachShadow({ mode: "closed" }).append(styles, ...book.body.childNodes);
    document.body.append(sheet, printed);
    return () => [sheet, printed].forEach((element) => element.remove());
  }, [html]);
}

// src/book/Preview.jsx
function Preview({ onClose }) {
  const { book_stamp } = useContext11(AppContext).status;
  const { data: book, error, reload } = useRemote("/book", { stamp: book_stamp, patience: LONG_PATIENCE_MS });
  usePrinted(book?.html);
  return /* @__PURE__ */ createElement("div", { className: "pp-stack" }, /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { autoFocus: true, onClick: onClose }, "Back to my pages"), /* @__PURE__ */ createElement("p", { className: "pp-soft pp-grows" }, book && `${count(book.pages, "page")}, as your witness would receive it. Pages kept back are left out.`), book && /* @__PURE__ */ createElement(Button2, { onClick: () => window.print() }, "Print"), /* @__PURE__ */ createElement(Download, { look: "main" })), book ? /* @__PURE__ */ createElement("iframe", { className: "pp-preview", title: "The Book", sandbox: "", srcDoc: withOwnLinks(book.html) }) : error ? /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error) : /* @__PURE__ */ createElement(Loading, null, "Binding your Book\u2026"));
}
function withOwnLinks(html) {
  return html.replace("<head>", '<head><base href="about:srcdoc">');
}
function Download({ look }) {
  async function download(call) {
    const { name, html } = await call("GET", "/book", void 0, LONG_PATIENCE_MS);
    saveFile(name, [html]);
  }
  return /* @__PURE__ */ createElement(Act, { look, perform: download }, "Download");
}

// src/book/StartPage.jsx
import { useContext as useContext12 } from "react";
function StartPage({ year }) {
  const { openChat: openChat2 } = useContext12(HostContext);
  const { today } = useContext12(AppContext).status;
  const { begin } = useWriting();
  if (year < yearOf(today)) {
    return /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { onClick: () => begin({ date: `${year}-12-31` }) }, "Write a page for ", year));
  }
  return /* @__PURE__ */ createElement("div", { className: "pp-row" }, openChat2 && /* @__PURE__ */ createElement(Act, { perform: () => openChat2(PAGE_PROMPT) }, "Write with Hermes"), /* @__PURE__ */ createElement(Button2, { onClick: () => begin({ date: today }) }, openChat2 ? "Write it myself" : "Write a page"), !openChat2 && /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "or tell Hermes: \u201C", PAGE_PROMPT, "\u201D"));
}

// src/book/Year.jsx
import { useContext as useContext13 } from "react";
var THURSDAY = 3;
function Year({ year, chosenId, onRead, onTurn }) {
  const thisYear = yearOf(useContext13(AppContext).status.today);
  const { begin } = useWriting();
  const months = Map.groupBy(year.weeks, (week) => spellDay(week.monday, { month: "short" }, THURSDAY));
  const written = year.weeks.filter((week) => week.pages.length).length;
  const years = [.../* @__PURE__ */ new Set([...year.years, year.year])].sort();
  const earlier = years.findLast((other) => other < year.year) ?? year.year - 1;
  const later = years.find((other) => other > year.year);
  const stop = year.weeks.find(({ pages }) => pages.includes(chosenId)) ?? year.weeks.findLast(({ when }) => when !== "future");
  function choose({ pages, day }) {
    if (!pages.length) return begin({ date: day });
    onRead({ id: pages[(pages.indexOf(chosenId) + 1) % pages.length], day });
  }
  return /* @__PURE__ */ createElement("section", { className: "pp-year", "aria-label": "The year in weeks" }, /* @__PURE__ */ createElement("header", { className: "pp-row" }, /* @__PURE__ */ createElement("h2", null, /* @__PURE__ */ createElement(
    "select",
    {
      "aria-label": "Year",
      value: year.year,
      onChange: (event) => onTurn(Number(event.target.value))
    },
    span(earlier < years[0] ? earlier : years[0], Math.max(thisYear, years.at(-1))).map((number) => /* @__PURE__ */ createElement("option", { key: number }, number))
  )), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => onTurn(earlier) }, "\u2039 ", earlier), later && /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => onTurn(later) }, later, " \u203A")), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, written, " of ", year.weeks.length, " weeks written. Choose an empty one to write it."), /* @__PURE__ */ createElement("ol", { onKeyDown: moveWithArrows }, [...months].map(([month, weeks]) => /* @__PURE__ */ createElement("li", { key: month }, /* @__PURE__ */ createElement("p", { className: "pp-label" }, month), weeks.map((week) => /* @__PURE__ */ createElement(
    Week,
    {
      key: week.number,
      ...week,
      chosenId,
      isStop: week === stop,
      onChoose: () => choose(week)
    }
  ))))));
}
function span(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => last - index);
}
function Week({ number, monday, pages, when, chosenId, isStop, onChoose }) {
  const week = `${number}, beginning ${spellDay(monday, { day: "numeric", month: "long" })}`;
  if (when === "future" && !pages.length) return /* @__PURE__ */ createElement("span", { className: "pp-week pp-future" });
  return /* @__PURE__ */ createElement(
    "button",
    {
      type: "button",
      className: `pp-week pp-${when}`,
      title: pages.length ? `Week ${week}` : `Write week ${week}`,
      "data-written": pages.length > 0,
      tabIndex: isStop ? 0 : -1,
      "aria-current": pages.includes(chosenId),
      onClick: onChoose
    }
  );
}

// src/book/Book.jsx
function Book() {
  const [form] = useMemory("page");
  const [{ view }, go] = usePlace();
  if (form) return /* @__PURE__ */ createElement(PageForm, null);
  return view === "preview" ? /* @__PURE__ */ createElement(Preview, { onClose: () => go({ view: null, wants: "the contents" }) }) : /* @__PURE__ */ createElement(Spread, null);
}
function Spread() {
  const { status } = useContext14(AppContext);
  const [place, go] = usePlace();
  const { query = "", view } = place;
  const number = place.year ?? yearOf(status.today);
  const { data: year, error, isCurrent, reload } = useRemote(`/year/${number}`, { stamp: status.book_stamp });
  const shownId = useRef5(null);
  const verso = useRef5(null);
  const recto = useRef5(null);
  useWish("the page", () => land(recto.current), isCurrent && Boolean(year));
  useWish(
    "the contents",
    () => land(verso.current.querySelector(".pp-contents [aria-current=true]") ?? verso.current),
    Boolean(year)
  );
  const problem = /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error);
  if (!year) return error ? problem : /* @__PURE__ */ createElement(Loading, null, "Turning the pages\u2026");
  const pages = [...year.pages, ...year.drafts.filter(({ day }) => yearOf(day) === year.year)];
  const wanted = year.year === number ? place.pageId : shownId.current;
  const page = pages.find(({ id }) => id === wanted) ?? pages.at(-1);
  shownId.current = page?.id;
  const turn = ({ id, day }) => go({ year: yearOf(day), pageId: id });
  const read2 = ({ id, day }) => go({ year: yearOf(day), pageId: id, view: "page", wants: "the page" });
  const list = { chosenId: page?.id, onTurn: turn, onRead: read2 };
  const row = [year.before, ...pages, year.after];
  const at = row.indexOf(page);
  return /* @__PURE__ */ createElement("div", { className: "pp-spread", "data-view": page && view === "page" ? "page" : "contents" }, /* @__PURE__ */ createElement("div", { className: "pp-verso pp-stack pp-roomy", ref: verso }, problem, status.pages > 0 && /* @__PURE__ */ createElement(Field, { label: "Search your pages", type: "search", value: query, onChange: (query2) => go({ query: query2 }) }), query.trim() ? /* @__PURE__ */ createElement(Found, { query, ...list }) : /* @__PURE__ */ createElement(Fragment, null, page && /* @__PURE__ */ createElement(StartPage, { year: year.year }), /* @__PURE__ */ createElement(
    Year,
    {
      year,
      chosenId: page?.id,
      onRead: read2,
      onTurn: (year2) => go({ year: year2, pageId: null })
    }
  ), /* @__PURE__ */ createElement(Contents, { pages: [...year.pages, ...year.drafts].toReversed(), ...list })), status.pages > 0 && /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { onClick: () => go({ view: "preview" }) }, "Preview the Book"), /* @__PURE__ */ createElement(Download, { look: "quiet" }))), /* @__PURE__ */ createElement("section", { className: "pp-recto pp-stack", "aria-label": "The open page", ref: recto }, page ? /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("nav", { className: "pp-row pp-turning", "aria-label": "Pages" }, /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => go({ view: null, wants: "the contents" }) }, "Contents"), /* @__PURE__ */ createElement(Turn, { to: row[at - 1], onTurn: turn }, "Previous"), /* @__PURE__ */ createElement(Turn, { to: row[at + 1], onTurn: turn }, "Next")), /* @__PURE__ */ createElement(OpenPage, { key: page.id, page })) : /* @__PURE__ */ createElement("div", { className: "pp-paper pp-blank" }, /* @__PURE__ */ createElement(
    Empty,
    {
      drawing: "book",
      title: status.pages ? `${year.year} is still unwritten` : "The first page is yours"
    },
    /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "A few lines are enough. Next week, there will be a few more."),
    /* @__PURE__ */ createElement(StartPage, { year: year.year })
  ))));
}
function Turn({ to, onTurn, children }) {
  return /* @__PURE__ */ createElement(Button2, { look: "quiet", "aria-disabled": !to, onClick: () => to && onTurn(to) }, children);
}

// src/letters/Letters.jsx
import { useContext as useContext18 } from "react";

// src/parts/Language.jsx
import { useContext as useContext15, useId as useId6, useRef as useRef6, useState as useState6 } from "react";
function Language({ label = "Their language", value, onChange, ...props }) {
  const { languages } = useContext15(AppContext).status;
  const id = useId6();
  return /* @__PURE__ */ createElement("div", { className: "pp-field" }, /* @__PURE__ */ createElement("label", { htmlFor: id }, label), /* @__PURE__ */ createElement("select", { id, value, onChange: (event) => onChange(event.target.value), ...props }, /* @__PURE__ */ createElement("option", { value: "" }, "The same as Hermes"), Object.entries(languages).map(([code, name]) => /* @__PURE__ */ createElement("option", { key: code, value: code }, name))));
}
function SavedLanguage({ id, name, language }) {
  const { changed } = useContext15(AppContext);
  const chosen = useRef6(language);
  const saving = useAction(async (call) => {
    for (let sent; sent !== chosen.current; ) {
      sent = chosen.current;
      await call("POST", "/language", { id, language: sent });
      await changed();
    }
  });
  const [shown, setShown] = useState6(language);
  function choose(code) {
    setShown(chosen.current = code);
    saving.run();
  }
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Language, { label: `${name} reads`, value: saving.isBusy ? shown : language, onChange: choose }), /* @__PURE__ */ createElement(Problem, null, saving.error));
}

// src/letters/Address.jsx
import { useContext as useContext16 } from "react";
function Address({ id, to, address, witness, whose, is_disputed, is_untried }) {
  const { changed } = useContext16(AppContext);
  const [invitation, setInvitation] = useMemory(`invitation for ${id} at ${address}`);
  const post = (step, notice) => (call) => call("POST", `/letters/${id}/${step}`).then(() => changed(notice));
  const invite = async (call) => setInvitation((await call("POST", `/letters/${id}/invite`)).message);
  return /* @__PURE__ */ createElement(Fragment, null, whose && /* @__PURE__ */ createElement("p", { className: is_disputed ? "pp-fails" : "pp-soft" }, whose), /* @__PURE__ */ createElement("div", { className: "pp-row pp-centred" }, is_disputed && /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: `${whose} Should your letter to ${to} go there?`,
      yes: "Yes, use it",
      no: "Not now",
      perform: post("agree", "The letter has its address.")
    },
    "Agree to this address"
  ), is_untried && /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: `Hermes will greet ${to} at ${address}, and ask for an OK. It says nothing of a letter.`,
      yes: "Send it",
      no: "Not now",
      perform: post("test", "The greeting will go as soon as it can.")
    },
    "Try the address"
  ), (is_disputed || is_untried || !(address || witness)) && !invitation && /* @__PURE__ */ createElement(Act, { look: "quiet", perform: invite }, "Ask for their chat")), invitation && /* @__PURE__ */ createElement("section", { className: "pp-invitation pp-stack", "aria-label": `Invitation for ${to}` }, /* @__PURE__ */ createElement("blockquote", { dir: "auto" }, invitation), /* @__PURE__ */ createElement(Copy, { text: invitation }, "Copy the message")));
}

// src/letters/LetterForm.jsx
import { useContext as useContext17, useId as useId7, useState as useState7 } from "react";
function blankLetter() {
  return {
    to: "",
    subject: "",
    channel: "",
    day: "",
    language: "",
    fallback: true,
    own_card: null,
    words: "",
    uploads: [],
    request: newRequestKey()
  };
}
function LetterForm() {
  const { status, changed } = useContext17(AppContext);
  const [letter, setLetter] = useMemory("letter");
  const id = useId7();
  const [question, setQuestion] = useState7(null);
  const { words, uploads, request, ...envelope } = {
    ...letter,
    fallback: letter.fallback || !letter.channel.trim()
  };
  const hasWords = Boolean(words.trim() || uploads.length);
  const check = useAction(
    async (call) => {
      sealing.forget();
      if (!hasWords) throw refusal("The letter is empty.");
      if ([...words].length > status.limits.text) throw refusal("The letter is too long to seal.");
      setQuestion({ letter, route: (await call("POST", "/letters/check", envelope)).route });
    },
    { about: letter }
  );
  const sealing = useAction(
    async (call) => {
      const body = { ...envelope, words, request, files: asSent(uploads) };
      const sealed = await call("POST", "/letters", body, uploads.length ? LONG_PATIENCE_MS : void 0);
      await changed(`Your letter to ${sealed.envelope.to} is sealed.`);
      setLetter(null);
    },
    { name: "sealing the letter", about: letter }
  );
  function close() {
    sealing.forget();
    setLetter(null);
  }
  const isLocked = check.isBusy || sealing.isBusy;
  const change = (name) => (value) => setLetter(
    (before) => before && { ...before, [name]: typeof value === "function" ? value(before[name]) : value }
  );
  const field = (name) => ({ value: letter[name], onChange: change(name) });
  const problem = /* @__PURE__ */ createElement(Unsent, { words }, check.error || sealing.error);
  return /* @__PURE__ */ createElement(
    Form,
    {
      className: "pp-paper pp-narrow pp-stack pp-letter",
      "aria-labelledby": id,
      action: check,
      isLocked,
      onKeyDown: moveOnWithEnter
    },
    /* @__PURE__ */ createElement("h2", { id }, CONFIDENTIAL_WINDOW),
    /* @__PURE__ */ createElement("div", { className: "pp-pair" }, /* @__PURE__ */ createElement(Field, { label: "To", autoFocus: true, limit: status.limits.name, ...field("to") }), /* @__PURE__ */ createElement(
      Field,
      {
        label: "On the envelope (optional, not sealed)",
        limit: status.limits.name,
        ...field("subject")
      }
    )),
    /* @__PURE__ */ createElement(
      Field,
      {
        as: Textarea,
        label: "Your letter",
        rows: 11,
        spellCheck: false,
        translate: "no",
        limit: status.limits.text,
        ...field("words")
      }
    ),
    /* @__PURE__ */ createElement("div", { className: "pp-pair" }, /* @__PURE__ */ createElement(
      Field,
      {
        label: "Their chat (optional)",
        hint: "Such as telegram:12345, or a witness\u2019s name.",
        list: `${id}chats`,
        ...field("channel")
      }
    ), /* @__PURE__ */ createElement(
      Field,
      {
        label: "Not before this day (optional)",
        hint: "Such as a birthday, years from now.",
        type: "date",
        min: status.today,
        ...field("day")
      }
    ), /* @__PURE__ */ createElement(Language, { label: "The language of Hermes\u2019s greeting", disabled: isLocked, ...field("language") })),
    /* @__PURE__ */ createElement("datalist", { id: `${id}chats` }, status.witnesses.map(
      (witness) => witness.address && /* @__PURE__ */ createElement("option", { key: witness.id, value: witness.name })
    )),
    letter.channel.trim() && /* @__PURE__ */ createElement("div", { className: "pp-choice" }, /* @__PURE__ */ createElement(
      Checkbox,
      {
        id: `${id}fallback`,
        checked: letter.fallback,
        onCheckedChange: (value) => isLocked || change("fallback")(value)
      }
    ), /* @__PURE__ */ createElement("label", { htmlFor: `${id}fallback` }, "If that chat fails for a day, give the letter to my witness")),
    /* @__PURE__ */ createElement("div", { className: "pp-choice" }, /* @__PURE__ */ createElement(
      Checkbox,
      {
        id: `${id}own`,
        checked: letter.own_card ?? !envelope.fallback,
        onCheckedChange: (value) => isLocked || change("own_card")(value)
      }
    ), /* @__PURE__ */ createElement("label", { htmlFor: `${id}own` }, "In a kit, only a card of their own opens it")),
    /* @__PURE__ */ createElement(Route, { ...envelope }),
    /* @__PURE__ */ createElement(Files, { takesDocuments: true, uploads, onChange: change("uploads") }),
    question?.letter === letter ? /* @__PURE__ */ createElement(
      Question,
      {
        yes: "Seal it",
        no: "Keep writing",
        action: sealing,
        problem,
        onClose: () => setQuestion({ isDeclined: true })
      },
      "Once it is sealed, you cannot read it again. ",
      /* @__PURE__ */ createElement(Message, null, question.route)
    ) : /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { look: "main", type: "submit", "aria-busy": isLocked, autoFocus: question?.isDeclined }, "Seal the letter"), !isLocked && /* @__PURE__ */ createElement(Discard, { hasWords, onDiscard: close }), problem)
  );
}
function refusal(message) {
  return Object.assign(new Error(message), { refusal: { message } });
}
function Route({ to, channel, day, fallback }) {
  const { data, error } = useRemote("/letters/check", {
    typed: { to: to.trim() || "them", channel, day, fallback }
  });
  return /* @__PURE__ */ createElement("p", { className: error ? "pp-soft pp-route pp-fails" : "pp-soft pp-route", role: "status" }, /* @__PURE__ */ createElement(Message, null, error || data?.route || ""));
}

// src/letters/Letters.jsx
function Letters() {
  const { envelopes } = useContext18(AppContext).status;
  const [letter, setLetter] = useMemory("letter");
  if (letter) return /* @__PURE__ */ createElement(LetterForm, null);
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Empty, { drawing: "letter", title: envelopes.length ? "Your sealed letters" : "Is there something to say?" }, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "A letter written here never passes through the model. It is encrypted as you seal it, and opened only to be delivered."), /* @__PURE__ */ createElement(Button2, { look: "main", onClick: () => setLetter(blankLetter()) }, "Write a letter")), envelopes.length > 0 && /* @__PURE__ */ createElement("ul", { className: "pp-envelopes", "aria-label": "Envelopes" }, envelopes.map((envelope) => /* @__PURE__ */ createElement(Envelope, { key: envelope.id, ...envelope }))));
}
function Envelope(envelope) {
  const { id, to, subject, route, sealed_at, carried_at, day, files, language } = envelope;
  const { changed } = useContext18(AppContext);
  return /* @__PURE__ */ createElement("li", { className: "pp-stack" }, /* @__PURE__ */ createElement("div", { className: "pp-envelope pp-paper" }, /* @__PURE__ */ createElement("svg", { className: "pp-flap", viewBox: "0 0 100 30", preserveAspectRatio: "none", "aria-hidden": "true" }, /* @__PURE__ */ createElement("path", { d: "M0 0L50 30L100 0" })), /* @__PURE__ */ createElement("span", { className: "pp-seal" }, /* @__PURE__ */ createElement(Drawing, { name: "sprig" })), /* @__PURE__ */ createElement("h3", null, /* @__PURE__ */ createElement("i", null, "For"), " ", /* @__PURE__ */ createElement("bdi", null, to)), subject && /* @__PURE__ */ createElement("p", { dir: "auto" }, subject), day && /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "For ", spellDay(day, { dateStyle: "long" })), files > 0 && /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "With ", count(files, "file")), /* @__PURE__ */ createElement("p", { className: "pp-label" }, carried_at ? `Carried ${spellMoment(carried_at)}` : `Sealed ${spellMoment(sealed_at)}`)), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, route), !carried_at && /* @__PURE__ */ createElement(Address, { ...envelope }), !carried_at && /* @__PURE__ */ createElement(SavedLanguage, { id, name: to, language }), /* @__PURE__ */ createElement("div", { className: "pp-row pp-centred" }, /* @__PURE__ */ createElement(
    AskFirst,
    {
      "aria-label": `Withdraw the letter to ${to}`,
      question: /* @__PURE__ */ createElement(Fragment, null, "The letter will be destroyed here, unread. This cannot be undone.", /* @__PURE__ */ createElement(StillHeld, { id })),
      yes: "Withdraw it",
      perform: (call) => call("DELETE", `/letters/${id}`).then(() => changed("The letter is withdrawn."))
    },
    "Withdraw"
  )));
}

// src/Masthead.jsx
import { useContext as useContext19 } from "react";
function Masthead({ error }) {
  const { status, changed } = useContext19(AppContext);
  const { phase, mood, sentence, can_say_here } = status.watch;
  async function sayHere(call) {
    await call("POST", phase === "carried" ? "/watch" : "/alive");
    await changed("Thank you. The count has begun afresh.");
  }
  return /* @__PURE__ */ createElement("header", { className: "pp-masthead" }, /* @__PURE__ */ createElement(Drawing, { name: "sprig" }), /* @__PURE__ */ createElement("h1", null, status.name ? /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("i", null, "The Book of"), " ", /* @__PURE__ */ createElement("bdi", null, status.name)) : "Your Book"), /* @__PURE__ */ createElement("p", { className: `pp-sentence pp-${mood}`, role: "status" }, sentence), can_say_here && /* @__PURE__ */ createElement(Act, { look: "main", perform: sayHere }, "I am here"), /* @__PURE__ */ createElement(Problem, null, error && `${error} What you see may be out of date.`), status.warnings.map((warning) => /* @__PURE__ */ createElement(Problem, { key: warning }, warning)));
}

// src/rehearsal/Run.jsx
import { useEffect as useEffect8, useRef as useRef8, useState as useState9 } from "react";

// src/rehearsal/Answers.jsx
import { useContext as useContext20, useRef as useRef7, useState as useState8 } from "react";

// src/rehearsal/Note.jsx
var DRAWINGS2 = { book: "book", letter: "letter", check_in: "checkIns", request: "lantern" };
var LONGEST_WAIT = 6;
function notesOf({ day, messages }) {
  return messages.map((message) => ({ ...message, day }));
}
function Note({ day, kind, role, to, address, text, envelope, waited_for, order = 0 }) {
  const cargo = kind === "book" ? "Your Book" : kind === "letter" && `Your letter to ${envelope}, still sealed`;
  const when = waited_for ? spellDay(waited_for, { dateStyle: "long" }) : day && `day ${day}`;
  return /* @__PURE__ */ createElement("article", { className: "pp-note", "data-role": role, style: { "--pp-order": Math.min(order, LONGEST_WAIT) } }, /* @__PURE__ */ createElement(Drawing, { name: DRAWINGS2[kind] ?? "sprig" }), /* @__PURE__ */ createElement("div", { className: "pp-paper" }, /* @__PURE__ */ createElement("header", null, /* @__PURE__ */ createElement("h3", null, "To ", /* @__PURE__ */ createElement("bdi", null, to)), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, [address, when].filter(Boolean).join(" \xB7 "))), /* @__PURE__ */ createElement("p", { className: "pp-said", dir: "auto" }, text), cargo && /* @__PURE__ */ createElement("p", { className: "pp-cargo" }, cargo)));
}

// src/rehearsal/Answers.jsx
var FIRST = "Answer as they might: with the code, FINE, WAIT, or anything at all.";
function PlayWitness({ run, witness, code, turns, onTurn, onClose }) {
  const { changed } = useContext20(AppContext);
  const [typed, setTyped] = useState8("");
  const isSilent = useRef7(false);
  const last = turns.at(-1) ?? { code, sentence: FIRST };
  const send2 = useAction(async (call) => {
    const words = isSilent.current ? "" : typed.trim();
    const said = [...turns.map((turn) => turn.words), words];
    const answer = await call("POST", "/rehearsal/answer", { run, said }).finally(
      () => isSilent.current = false
    );
    await changed();
    onTurn({ ...answer, words });
    if (words) setTyped("");
  });
  function sayNothing() {
    isSilent.current = true;
    send2.run();
  }
  return /* @__PURE__ */ createElement(Form, { className: "pp-paper pp-stack pp-turn", action: send2 }, /* @__PURE__ */ createElement("h3", null, "Now you are ", /* @__PURE__ */ createElement("bdi", null, witness)), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, last.sentence), /* @__PURE__ */ createElement("div", { className: "pp-row pp-inline-form" }, /* @__PURE__ */ createElement(Field, { label: "The code, or another answer", autoFocus: true, value: typed, onChange: setTyped }), /* @__PURE__ */ createElement(Button2, { look: "main", type: "submit" }, "Send")), /* @__PURE__ */ createElement("div", { className: "pp-row" }, last.code && /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => setTyped(last.code) }, "Type the code for me"), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: sayNothing }, "Let time pass"), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: onClose }, "Stop here"), /* @__PURE__ */ createElement(Problem, null, send2.error)));
}
function Turn2({ witness, words, reply, day, messages }) {
  const notes = [
    ...reply ? [{ role: "witness", to: witness, text: reply }] : [],
    ...notesOf({ day, messages })
  ];
  return /* @__PURE__ */ createElement("section", { className: "pp-stack pp-passage" }, /* @__PURE__ */ createElement("p", { className: "pp-answer" }, /* @__PURE__ */ createElement("bdi", null, witness), words ? /* @__PURE__ */ createElement(Fragment, null, ": ", /* @__PURE__ */ createElement("bdi", null, words)) : " says nothing."), notes.map((note, index) => /* @__PURE__ */ createElement(Note, { key: index, ...note, order: index })));
}

// src/rehearsal/Run.jsx
var ENDINGS = {
  carried: "And here you are, with pages still to write",
  watching: "And so it all begins again"
};
function Run({ days, run, witness, code, notes, shown, turns, onChange, onClose }) {
  const [isPaused, setPaused] = useState9(false);
  const last = turns.at(-1);
  const ending = ENDINGS[last?.phase];
  const isPassing = shown < days.length;
  useEffect8(() => {
    if (!isPassing || isPaused) return;
    const timer = setTimeout(onChange, days[shown].seconds * 1e3, { shown: shown + 1 });
    return () => clearTimeout(timer);
  }, [shown, isPaused]);
  const past = days.slice(0, shown + 1);
  const sent = past.flatMap(notesOf);
  const end = useRef8(null);
  useEffect8(() => {
    reveal(end.current);
  }, [sent.length, isPassing]);
  const log = useRef8(null);
  useEffect8(() => {
    if (ending) land(log.current.lastElementChild);
  }, [ending]);
  return /* @__PURE__ */ createElement("div", { className: "pp-narrow pp-stack pp-run" }, /* @__PURE__ */ createElement("header", { className: "pp-calendar pp-stack" }, /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("h2", null, "Day ", (last ?? past.at(-1)).day), /* @__PURE__ */ createElement("p", { className: "pp-label pp-grows" }, "Only a rehearsal"), isPassing && /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Button2, { look: "quiet", autoFocus: true, onClick: () => setPaused(!isPaused) }, isPaused ? "Go on" : "Pause"), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => onChange({ shown: days.length }) }, "Skip ahead"))), /* @__PURE__ */ createElement("div", { className: "pp-days", "aria-hidden": "true" }, days.map(({ day, messages }, index) => /* @__PURE__ */ createElement("i", { key: day, "data-past": index <= shown, "data-eventful": messages.length > 0 })))), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, notes.join(" ")), /* @__PURE__ */ createElement("div", { className: "pp-stack", role: "log", "aria-label": "Messages", ref: log }, sent.length === 0 && /* @__PURE__ */ createElement("p", { className: "pp-loading" }, "The days go by, and Hermes does not hear from you."), sent.map((note, index) => /* @__PURE__ */ createElement(Note, { key: index, ...note })), turns.map((turn, index) => /* @__PURE__ */ createElement(Turn2, { key: index, witness, ...turn }))), ending ? /* @__PURE__ */ createElement(Empty, { drawing: "book", title: ending }, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, last.sentence, " Nothing was sent, and your letters are still sealed."), /* @__PURE__ */ createElement(Button2, { onClick: onClose }, "Close the rehearsal")) : !isPassing && /* @__PURE__ */ createElement(
    PlayWitness,
    {
      ...{ run, witness, code, turns, onClose },
      onTurn: (turn) => onChange({ turns: [...turns, turn] })
    }
  ), /* @__PURE__ */ createElement("div", { ref: end }));
}

// src/rehearsal/Rehearsal.jsx
function Rehearsal() {
  const [rehearsal, setRehearsal] = useMemory("rehearsal");
  const begin = useAction(
    async (call) => setRehearsal({ ...await call("POST", "/rehearsal"), shown: 0, turns: [] })
  );
  useWish("a rehearsal", () => begin.run());
  const change = (parts) => setRehearsal((before) => before && { ...before, ...parts });
  if (rehearsal) return /* @__PURE__ */ createElement(Run, { ...rehearsal, onChange: change, onClose: () => setRehearsal(null) });
  return /* @__PURE__ */ createElement(Empty, { drawing: "moon", title: "See the whole passage, safely" }, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "The real watch runs on a copy of your setup while the days fly by. You read every message, and then you play your witness. Nothing is sent, and no letter is opened."), /* @__PURE__ */ createElement(Button2, { look: "main", ...begin.button }, "Rehearse it in 20 seconds"), /* @__PURE__ */ createElement(Problem, null, begin.error));
}

// src/watch/Watch.jsx
import { useContext as useContext26 } from "react";

// src/watch/Checklist.jsx
import { useContext as useContext24, useRef as useRef10 } from "react";

// src/witnesses/Invite.jsx
import { useContext as useContext21, useRef as useRef9 } from "react";
function useInvitations() {
  const { status, changed } = useContext21(AppContext);
  const [given, setGiven] = useMemory("invitations");
  const [, go] = usePlace();
  const works = ({ id, invitation }) => status.witnesses.some((w) => w.id === id && w.state === "invited" && w.invitation === invitation);
  async function invite(call, name, owner_name = "", language = "") {
    const invitation = await call("POST", "/witnesses", { name, owner_name, language });
    setGiven((before) => [invitation, ...(before ?? []).filter(({ id }) => id !== invitation.id)]);
    await changed();
    go({ wants: `invitation ${invitation.id}` });
  }
  return { invitations: (given ?? []).filter(works), invite };
}
function Invite() {
  const { status } = useContext21(AppContext);
  const { invitations, invite } = useInvitations();
  const [names, setNames] = useMemory("names");
  const { name = "", owner = "", language = "" } = names ?? {};
  const action = useAction(
    (call) => invite(call, name, status.name ? "" : owner, language).then(() => setNames(null)),
    {
      about: JSON.stringify([names, status.name])
    }
  );
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Form, { className: "pp-row pp-inline-form", action }, !status.name && /* @__PURE__ */ createElement(
    Field,
    {
      label: "Your own name, as they know you",
      value: owner,
      onChange: (owner2) => setNames({ ...names, owner: owner2 })
    }
  ), /* @__PURE__ */ createElement(Field, { label: "Your witness\u2019s name", value: name, onChange: (name2) => setNames({ ...names, name: name2 }) }), /* @__PURE__ */ createElement(Language, { value: language, onChange: (language2) => setNames({ ...names, language: language2 }) }), /* @__PURE__ */ createElement(Button2, { type: "submit" }, "Invite"), /* @__PURE__ */ createElement(Problem, null, action.error)), invitations.map((invitation) => /* @__PURE__ */ createElement(Invitation, { key: invitation.id, ...invitation })));
}
function Invitation({ id, name, message, notes }) {
  const section = useRef9(null);
  useWish(`invitation ${id}`, () => land(section.current));
  return /* @__PURE__ */ createElement("section", { className: "pp-invitation pp-stack", "aria-label": `Invitation for ${name}`, ref: section }, /* @__PURE__ */ createElement("p", { className: "pp-label" }, "Send this to ", /* @__PURE__ */ createElement("bdi", null, name), " yourself"), /* @__PURE__ */ createElement("blockquote", { dir: "auto" }, message), notes.map((note) => /* @__PURE__ */ createElement("p", { className: "pp-soft", key: note }, /* @__PURE__ */ createElement(Message, null, note))), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Copy, { look: "main", text: message }, "Copy the message")));
}

// src/witnesses/Witnesses.jsx
import { useContext as useContext22 } from "react";
function Witnesses() {
  const { witnesses } = useContext22(AppContext).status;
  return /* @__PURE__ */ createElement("div", { className: "pp-narrow pp-stack pp-roomy" }, /* @__PURE__ */ createElement(
    Empty,
    {
      drawing: "lantern",
      title: witnesses.length ? "The people you trust" : "Who would know how you are?"
    },
    /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "If you fall silent and do not answer, Hermes asks your witnesses. Nothing is carried until one of them sends the code. Two are safer than one.")
  ), /* @__PURE__ */ createElement("div", { className: "pp-paper pp-stack" }, witnesses.length > 0 && /* @__PURE__ */ createElement("ul", { className: "pp-people", "aria-label": "Witnesses" }, witnesses.map((witness) => /* @__PURE__ */ createElement(Witness, { key: witness.id, ...witness }))), /* @__PURE__ */ createElement(Invite, null)), /* @__PURE__ */ createElement(TestWitnesses, { className: "pp-row pp-centred" }));
}
function TestWitnesses({ className = "pp-row" }) {
  const { status, changed } = useContext22(AppContext);
  if (!status.witnesses.some((witness) => witness.address)) return null;
  return /* @__PURE__ */ createElement("div", { className }, status.test_refusal ? /* @__PURE__ */ createElement("p", { className: "pp-soft" }, status.test_refusal) : /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: "Each witness will get a real message, which says that it is only a test.",
      yes: "Send it",
      no: "Not now",
      perform: (call) => call("POST", "/test", { witnesses: true }).then(() => changed())
    },
    "Send my witnesses a test"
  ));
}
function Witness({ id, name, state, address, language, ...standing }) {
  const { invite } = useInvitations();
  const { status, changed } = useContext22(AppContext);
  const isLast = !status.witnesses.some((other) => other.id !== id && other.state === "ready");
  const rests = isLast && status.watch.phase !== "resting" ? " No other witness is ready, so the watch will rest." : "";
  return /* @__PURE__ */ createElement("li", { className: "pp-row" }, /* @__PURE__ */ createElement("span", { className: "pp-mark", "data-done": state === "ready" && !standing.is_failing, "aria-hidden": "true" }, [...name][0]), /* @__PURE__ */ createElement("div", { className: "pp-grows" }, /* @__PURE__ */ createElement("h3", null, /* @__PURE__ */ createElement("bdi", null, name)), /* @__PURE__ */ createElement(Standing, { ...standing }), /* @__PURE__ */ createElement(SavedLanguage, { ...{ id, name, language } })), !address && /* @__PURE__ */ createElement(Act, { look: "quiet", "aria-label": `Invite again: ${name}`, perform: (call) => invite(call, name) }, "Invite again"), /* @__PURE__ */ createElement(
    AskFirst,
    {
      "aria-label": `Remove ${name}`,
      question: address ? `Hermes will no longer turn to ${name}.${rests}` : `The invitation for ${name} will no longer work.`,
      yes: "Remove them",
      no: "Keep them",
      perform: (call) => call("DELETE", `/witnesses/${id}`).then(({ sentence }) => changed(sentence))
    },
    "Remove"
  ));
}

// src/watch/Chats.jsx
import { useContext as useContext23 } from "react";
var COMMAND = "/psychopomp here";
function Chats({ detail }) {
  const { status, changed } = useContext23(AppContext);
  if (!status.chats.length) {
    return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Detail, null, detail), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, status.has_gateway ? "Send" : "Then send", " this to your Hermes from your phone, in a private chat."), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("code", { className: "pp-command" }, COMMAND), /* @__PURE__ */ createElement(Copy, { text: COMMAND }, "Copy")));
  }
  return /* @__PURE__ */ createElement(Fragment, null, status.chats.map(({ address, ...standing }) => /* @__PURE__ */ createElement("div", { className: "pp-row", key: address }, /* @__PURE__ */ createElement("div", { className: "pp-grows" }, /* @__PURE__ */ createElement("code", null, address), /* @__PURE__ */ createElement(Standing, { ...standing })), /* @__PURE__ */ createElement(
    AskFirst,
    {
      "aria-label": `Forget ${address}`,
      question: `Hermes will no longer check in there.${status.chats.length > 1 ? "" : " It is your only chat, so the watch will rest."}`,
      yes: "Forget this chat",
      perform: (call) => call("POST", "/chats/forget", { address }).then(() => changed("Forgotten."))
    },
    "Forget"
  ))), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("p", { className: "pp-soft pp-grows" }, "To add a chat, send ", /* @__PURE__ */ createElement("code", null, COMMAND), " in it."), /* @__PURE__ */ createElement(
    Act,
    {
      look: "quiet",
      perform: (call) => call("POST", "/test", { witnesses: false }).then(() => changed())
    },
    "Send me a test"
  )));
}

// src/watch/Checklist.jsx
var STEPS2 = {
  here: Chats,
  witness: Witness2,
  page: FirstPage,
  rehearse: Rehearse,
  watch: KeepWatch,
  kit: Kit
};
function Checklist() {
  const { checklist, heading } = useContext24(AppContext).status;
  const list = useRef10(null);
  useWish(
    "next step",
    () => land(list.current.children[checklist.findIndex((step) => !step.done)] ?? list.current)
  );
  const done = checklist.filter((step) => step.done).length;
  return /* @__PURE__ */ createElement("section", { className: "pp-paper pp-narrow pp-checklist", "aria-label": "Setup" }, /* @__PURE__ */ createElement("header", null, /* @__PURE__ */ createElement("h2", null, heading), /* @__PURE__ */ createElement("p", { className: "pp-label" }, done, " of ", checklist.length, " done")), /* @__PURE__ */ createElement("ol", { ref: list }, checklist.map(({ id, title, done: done2, detail }, index) => {
    const Step = STEPS2[id];
    return /* @__PURE__ */ createElement("li", { key: id }, /* @__PURE__ */ createElement("span", { className: "pp-mark", role: "img", "aria-label": done2 ? "Done" : "To do", "data-done": done2 }, done2 ? "\u2713" : index + 1), /* @__PURE__ */ createElement("h3", null, title), /* @__PURE__ */ createElement("div", { className: "pp-stack" }, /* @__PURE__ */ createElement(Step, { done: done2, detail })));
  })));
}
function Witness2({ done, detail }) {
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Detail, null, detail), !done && /* @__PURE__ */ createElement(TestWitnesses, null), !done && /* @__PURE__ */ createElement(Invite, null));
}
function FirstPage({ done, detail }) {
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Detail, null, detail), !done && /* @__PURE__ */ createElement(StartPage, null));
}
function Rehearse({ done, detail }) {
  const [, go] = usePlace();
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Detail, null, detail), !done && /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { onClick: () => go({ chapter: "Rehearsal", wants: "a rehearsal" }) }, "Rehearse it in 20 seconds")));
}
function KeepWatch({ done, detail }) {
  const { status, changed } = useContext24(AppContext);
  const isNext = status.checklist.find((step) => !step.done)?.id === "watch";
  const post = (path) => (call) => call("POST", path).then(() => changed());
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Detail, null, detail), /* @__PURE__ */ createElement("div", { className: "pp-row" }, !done && /* @__PURE__ */ createElement(Act, { look: isNext ? "main" : "plain", perform: post("/watch") }, "Keep watch"), done && /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: "While the watch rests, Hermes will not check in and nothing can be carried.",
      yes: "Let it rest",
      no: "Keep watching",
      perform: post("/rest")
    },
    "Rest the watch"
  )));
}

// src/watch/HowItWorks.jsx
function HowItWorks({ watch }) {
  const stations = [
    ["book", "You live", "Each week, Hermes helps you write a page of it."],
    ["moon", "A long quiet", `${count(watch.silence_days, "day")} go by without a word from you.`],
    ["checkIns", "Three check-ins", "Hermes asks if you are well, three days apart."],
    ["lantern", "Your witness", "Someone you trust is asked. All waits for their code."],
    ["letter", "Your words go on", "The Book and letters reach the people you love."]
  ];
  return /* @__PURE__ */ createElement("section", { className: "pp-how", "aria-label": "How it works" }, /* @__PURE__ */ createElement("ol", null, stations.map(([drawing, title, text]) => /* @__PURE__ */ createElement("li", { key: drawing }, /* @__PURE__ */ createElement(Drawing, { name: drawing }), /* @__PURE__ */ createElement("div", null, /* @__PURE__ */ createElement("strong", null, title), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, text))))), /* @__PURE__ */ createElement("p", { className: "pp-way-back" }, /* @__PURE__ */ createElement("span", null, "One word from you, and it all begins again")));
}

// src/watch/Settings.jsx
import { useContext as useContext25, useId as useId8 } from "react";
function Settings() {
  const { status, changed } = useContext25(AppContext);
  const [edits, setEdits] = useMemory("settings");
  const id = useId8();
  const values = { ...status.settings, ...edits };
  const change = (name) => (value) => setEdits((before) => ({ ...before, [name]: value }));
  const field = (name) => ({ value: String(values[name]), onChange: change(name) });
  async function save(call) {
    const { silence_days, grace_hours } = values;
    await call("POST", "/settings", { silence_days, grace_hours, ...edits });
    await changed("Your settings are saved.");
    setEdits(null);
  }
  const saving = useAction(save, { about: edits });
  return /* @__PURE__ */ createElement(Form, { className: "pp-paper pp-narrow pp-stack", "aria-labelledby": id, action: saving }, /* @__PURE__ */ createElement("h2", { id }, "Settings"), /* @__PURE__ */ createElement(Field, { label: "Your name", hint: "As your witnesses know you.", ...field("owner_name") }), /* @__PURE__ */ createElement("div", { className: "pp-pair" }, /* @__PURE__ */ createElement(
    Field,
    {
      label: "Days of silence",
      hint: "Before the first check-in.",
      type: "number",
      ...field("silence_days")
    }
  ), /* @__PURE__ */ createElement(
    Field,
    {
      label: "Grace hours",
      hint: "After a witness confirms, in which anyone can still stop it.",
      type: "number",
      ...field("grace_hours")
    }
  )), /* @__PURE__ */ createElement("div", { className: "pp-choice" }, /* @__PURE__ */ createElement(Checkbox, { id: `${id}weekly`, checked: values.weekly_page, onCheckedChange: change("weekly_page") }), /* @__PURE__ */ createElement("label", { htmlFor: `${id}weekly` }, "Offer to write a page with me each week")), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { type: "submit", "aria-busy": saving.isBusy }, "Save the settings"), /* @__PURE__ */ createElement(Problem, null, saving.error)));
}

// src/watch/Watch.jsx
var MOMENT = { dateStyle: "medium", timeStyle: "short" };
function Watch() {
  const { watch, journal } = useContext26(AppContext).status;
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(HowItWorks, { watch }), /* @__PURE__ */ createElement(Checklist, null), /* @__PURE__ */ createElement(Settings, null), /* @__PURE__ */ createElement("footer", { className: "pp-colophon pp-narrow" }, watch.last_sign && /* @__PURE__ */ createElement("p", null, "Hermes last heard from you on ", spellMoment(watch.last_sign.at, MOMENT), " (", watch.last_sign.text, "). Looking at this page does not count; changing something does."), journal.length > 0 && /* @__PURE__ */ createElement("details", null, /* @__PURE__ */ createElement("summary", null, "What has happened"), /* @__PURE__ */ createElement("ol", null, journal.toReversed().map(({ at, text }, index) => /* @__PURE__ */ createElement("li", { key: index }, /* @__PURE__ */ createElement("span", null, spellMoment(at, MOMENT)), " ", text))))));
}

// src/App.jsx
var API_VERSION = 1;
var API_REVISION = 2;
var NOTICE_MS = 6e3;
var CHAPTERS = { Watch, Book, Letters, Witnesses, Rehearsal };
var MISMATCH = "This page and the plugin in your Hermes are of different versions. Update them both.";
var UNKNOWN = "This page cannot tell how the watch stands just now.";
function App() {
  const { data, error, reload } = useRemote("/status", { poll: true, firstPath: "/status/quick" });
  if (data?.api_version === API_VERSION && data.api_revision >= API_REVISION) {
    return /* @__PURE__ */ createElement(OpenBook, { status: error ? unchecked(data) : data, error, reload });
  }
  return /* @__PURE__ */ createElement("div", { className: "pp-page" }, data || error ? /* @__PURE__ */ createElement(Empty, { drawing: "book", title: "Your Book cannot be opened just now" }, /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error || MISMATCH)) : /* @__PURE__ */ createElement(Loading, null, "Opening your Book\u2026"));
}
function unchecked(status) {
  return {
    ...status,
    watch: { ...status.watch, mood: "unknown", sentence: UNKNOWN },
    heading: "As it last stood",
    checklist: status.checklist.map((step) => step.id === "watch" ? { ...step, detail: UNKNOWN } : step)
  };
}
function OpenBook({ status, error, reload }) {
  const id = useId9();
  const [place, go] = usePlace();
  const [first] = useState10(status.watch.mood === "watching" ? "Book" : "Watch");
  const chapter = place.chapter ?? first;
  const [notice, setNotice] = useState10(null);
  useEffect9(() => {
    const timer = setTimeout(setNotice, NOTICE_MS, null);
    return () => clearTimeout(timer);
  }, [notice]);
  async function changed(text) {
    await reload();
    if (text) setNotice({ text });
  }
  const Chapter = CHAPTERS[chapter];
  return /* @__PURE__ */ createElement(AppContext.Provider, { value: { status, changed } }, /* @__PURE__ */ createElement("div", { className: "pp-page" }, /* @__PURE__ */ createElement(Masthead, { error }), /* @__PURE__ */ createElement(
    "div",
    {
      className: "pp-tabs",
      role: "tablist",
      "aria-label": "Psychopomp",
      onKeyDown: (event) => moveWithArrows(event, (tab) => tab.click())
    },
    Object.keys(CHAPTERS).map((name) => /* @__PURE__ */ createElement(
      "button",
      {
        key: name,
        id: id + name,
        type: "button",
        role: "tab",
        "aria-selected": name === chapter,
        "aria-controls": id,
        tabIndex: name === chapter ? 0 : -1,
        onClick: () => go({ chapter: name })
      },
      name
    ))
  ), /* @__PURE__ */ createElement("div", { className: "pp-chapter", id, role: "tabpanel", "aria-labelledby": id + chapter }, /* @__PURE__ */ createElement(Chapter, null)), /* @__PURE__ */ createElement("div", { className: "pp-notice", role: "status" }, notice && /* @__PURE__ */ createElement("p", null, notice.text), chapter !== "Watch" && /* @__PURE__ */ createElement(WayBack, { key: chapter, checklist: status.checklist }))));
}
function WayBack({ checklist }) {
  const [, go] = usePlace();
  const [before] = useState10(checklist);
  const isFinished = checklist.some((step, index) => step.done && !before[index].done);
  if (!isFinished || checklist.every((step) => step.done)) return null;
  return /* @__PURE__ */ createElement("div", { className: "pp-row" }, "That step is done.", /* @__PURE__ */ createElement(Button2, { look: "main", onClick: () => go({ chapter: "Watch", wants: "next step" }) }, "Back to the checklist"));
}

// src/Surface.jsx
import { useRef as useRef11 } from "react";

// src/styles/base.css
var base_default = String.raw`
/* Colours come from the host's theme. The paper takes the theme's lightness, and a warmth of its own. */
.pp-in-desktop {
  --pp-ground: var(--ui-bg-editor);
  --pp-ink: var(--ui-text-primary);
  --pp-soft: var(--ui-text-secondary);
  --pp-gold: var(--ui-yellow);
  --pp-alarm: var(--ui-red);
}
.pp-in-dashboard {
  --pp-ground: var(--background);
  /* A theme's one colour can be too vivid to read at length, so it tints a near black or a near white. */
  --pp-plain-ink: oklch(from var(--background) clamp(0.15, (0.6 - l) * 100, 0.94) 0.025 80);
  --pp-ink: color-mix(in oklab, var(--midground) 30%, var(--pp-plain-ink));
  --pp-soft: color-mix(in oklab, var(--pp-ink) 76%, var(--background));
  --pp-gold: #c8933f;
  --pp-alarm: var(--color-destructive);
}
.pp {
  --pp-paper: oklch(from var(--pp-ground) min(l + 0.035, 0.98) 0.013 82);
  --pp-line: color-mix(in srgb, var(--pp-gold) 30%, transparent);
  --pp-wash: color-mix(in srgb, var(--pp-gold) 12%, transparent);
  --pp-serif: "Iowan Old Style", "Palatino Linotype", Palatino, Charter, Georgia, "Noto Serif", serif;
  container-type: inline-size;
  width: 100%;
  color: var(--pp-ink);
  font-size: 15px;
  line-height: 1.55;
  overflow-wrap: anywhere;
  text-transform: none;
  user-select: text;
}
.pp-scrolls {
  height: 100%;
  overflow-y: auto;
  background: var(--pp-ground);
}
:where(.pp) :is(h1, h2, h3, p, ol, ul, blockquote) {
  margin: 0;
  padding: 0;
  list-style: none;
}
:where(.pp) :is(h1, h2, h3) {
  color: inherit;
  font-family: var(--pp-serif);
  font-weight: 400;
  line-height: 1.25;
}
:where(.pp) h2 {
  font-size: 24px;
}
:where(.pp) h3 {
  font-size: 18px;
}
.pp code {
  padding: 1px 5px;
  border-radius: 4px;
  background: var(--pp-wash);
  color: inherit;
  font-size: 0.9em;
}
.pp [tabindex="-1"]:not(button) {
  outline: none;
}
/* Room for what sticks to the window's edges. */
.pp :is(button, input, textarea, [tabindex], [role="alert"]) {
  scroll-margin-block: 84px;
}
.pp :is(.pp-calendar, .pp-notice) button,
.pp .pp-letter > h2 {
  scroll-margin: 0;
}
.pp :is(button, summary, select):focus-visible {
  outline: 2px solid var(--pp-ink);
  outline-offset: 2px;
}
.pp-soft {
  color: var(--pp-soft);
  text-wrap: pretty;
  font-size: 14px;
}
.pp-label {
  color: var(--pp-soft);
  font-size: 12px;
  letter-spacing: 0.1em;
  text-transform: uppercase;
}
.pp-paper {
  padding: clamp(16px, 4cqi, 36px);
  border: 1px solid var(--pp-line);
  border-radius: 6px;
  background: var(--pp-paper);
  box-shadow: 0 10px 24px -18px rgb(60 35 0 / 45%);
}
.pp-narrow {
  box-sizing: border-box;
  width: 100%;
  max-width: 680px;
  margin-inline: auto;
}
.pp-stack {
  display: flex;
  flex-direction: column;
  gap: 10px;
  min-width: 0;
}
form.pp-stack,
.pp-roomy {
  gap: 20px;
}
.pp-row {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px 10px;
}
.pp-centred {
  justify-content: center;
}
.pp-grows {
  flex: 1 1 140px;
  min-width: 0;
}
.pp-drawing {
  width: 64px;
  height: 64px;
  flex: none;
  fill: none;
  stroke: var(--pp-ink);
  stroke-width: 1.3;
  stroke-linecap: round;
  stroke-linejoin: round;
}
.pp-wash {
  fill: var(--pp-gold);
  fill-opacity: 0.6;
  stroke: none;
}

/* Controls */
.pp .pp-button {
  min-height: max(32px, var(--pp-target));
  max-width: 100%;
  white-space: normal;
  line-height: 1.25;
}
.pp-in-dashboard .pp-button {
  font-family: inherit;
  font-size: 13px;
  font-weight: 500;
  letter-spacing: 0.02em;
}
.pp .pp-quiet {
  box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--pp-ink) 28%, transparent);
}
.pp .pp-button[aria-disabled="true"] {
  opacity: 0.45;
  cursor: default;
}
.pp [aria-busy="true"] {
  cursor: progress;
}
.pp-field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 5px;
}
.pp-field select {
  max-width: 100%;
  min-height: max(36px, var(--pp-target));
  padding: 0 8px;
  border: 1px solid var(--pp-line);
  border-radius: 4px;
  background: transparent;
  color: inherit;
  font: inherit;
}
.pp-field option {
  background: Canvas;
  color: CanvasText;
}
.pp-people .pp-field {
  max-width: 220px;
  margin-top: 8px;
}
.pp label {
  font-size: 13px;
}
.pp .pp-field input {
  height: 36px;
  font-family: inherit;
  font-size: 15px;
}
.pp .pp-field textarea {
  min-height: 260px;
  padding: 14px 16px;
  border: 1px solid var(--pp-line);
  border-radius: 4px;
  background: transparent;
  color: inherit;
  font: 17px/1.7 var(--pp-serif);
  resize: vertical;
}
.pp .pp-field textarea:focus-visible {
  outline: 2px solid var(--pp-gold);
}
.pp .pp-field input[type="date"]::-webkit-calendar-picker-indicator {
  padding: 4px;
  border-radius: 4px;
  background-color: var(--pp-gold);
}
.pp-files {
  display: grid;
  gap: 8px;
}
.pp-files img {
  width: 56px;
  height: 56px;
  border-radius: 4px;
  object-fit: cover;
}
.pp-inline-form {
  align-items: end;
}
.pp-inline-form .pp-field {
  flex: 1 1 190px;
}
.pp .pp-inline-form > .pp-button {
  min-height: max(36px, var(--pp-target));
}

/* States */
.pp-problem,
.pp-question {
  box-sizing: border-box;
  display: grid;
  justify-items: start;
  gap: 10px;
  width: 100%;
  padding: 10px 14px;
  border-inline-start: 3px solid var(--pp-gold);
  border-radius: 4px;
  background: color-mix(in srgb, var(--pp-gold) 7%, var(--pp-paper));
  font-size: 14px;
  text-align: start;
  white-space: pre-line;
}
.pp-problem {
  border-color: var(--pp-alarm);
}
.pp-problem code {
  background: var(--pp-paper);
}
.pp .pp-fails {
  padding-inline-start: 10px;
  border-inline-start: 3px solid var(--pp-alarm);
  color: var(--pp-ink);
}
.pp-loading {
  padding: 56px 16px;
  color: var(--pp-soft);
  font: italic 17px var(--pp-serif);
  text-align: center;
}
.pp-empty {
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 14px;
  max-width: 500px;
  margin-inline: auto;
  padding-block: 8px;
  text-align: center;
}
.pp-empty .pp-row {
  justify-content: center;
}
`;

// src/styles/book.css
var book_default = String.raw`
.pp-spread {
  display: grid;
  grid-template-columns: 400px minmax(0, 1fr);
  align-items: start;
  gap: 28px 44px;
}
.pp-turning > :first-child {
  display: none;
  margin-inline-end: auto;
}
.pp-turning {
  justify-content: space-between;
}
@container (max-width: 860px) {
  .pp-spread {
    grid-template-columns: minmax(0, 1fr);
  }
  .pp-spread[data-view="page"] > .pp-verso,
  .pp-spread[data-view="contents"] > .pp-recto:has(article) {
    display: none;
  }
  .pp-spread > .pp-recto:not(:has(article)) {
    order: -1;
  }
  .pp-turning > :first-child {
    display: inline-flex;
  }
}
.pp-recto h2[tabindex] {
  scroll-margin-top: 150px;
}
.pp-year h2 {
  margin-inline-end: auto;
}
.pp-year select {
  padding: 0 4px 0 0;
  border: 0;
  background: var(--pp-ground);
  color: inherit;
  font: 30px var(--pp-serif);
  cursor: pointer;
}
.pp-year option {
  font-size: 16px;
}
.pp-year ol {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(max(120px, 5 * var(--pp-target) + 40px), 1fr));
  gap: 6px 20px;
  margin-top: 12px;
}
.pp-year li {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
}
/* Beside large dots, and above small ones. */
.pp-year .pp-label {
  width: max(40px, 100% - 100 * var(--pp-target));
  white-space: nowrap;
}
.pp-week {
  display: grid;
  place-items: center;
  width: max(24px, var(--pp-target));
  height: max(24px, var(--pp-target));
  padding: 0;
  border: 0;
  background: none;
}
.pp-week::before {
  content: "";
  box-sizing: border-box;
  width: 58%;
  height: 58%;
  border: 1px solid var(--pp-gold);
  border-radius: 50%;
}
.pp-future::before {
  border: 0;
  background: var(--pp-line);
  scale: 0.45;
}
.pp-present::before {
  border: 2px solid var(--pp-gold);
  box-shadow: 0 0 0 4px var(--pp-line);
}
button.pp-week {
  cursor: pointer;
}
.pp-week[data-written="true"]::before {
  background: var(--pp-gold);
}
button.pp-week:is(:hover, [aria-current="true"])::before {
  outline: 1px solid var(--pp-ink);
  outline-offset: 2px;
}
.pp-contents {
  position: relative;
  border-block: 1px solid var(--pp-line);
}
@container (min-width: 861px) {
  .pp-contents {
    max-height: max(480px, 70vh);
    overflow-y: auto;
    scrollbar-width: thin;
  }
}
.pp-contents button {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  align-items: baseline;
  align-content: center;
  gap: 2px 14px;
  width: 100%;
  padding: 8px 10px;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  text-align: start;
  cursor: pointer;
}
.pp .pp-contents button:focus-visible {
  outline-offset: -2px;
}
.pp-contents button:is(:hover, [aria-current="true"]) {
  background: var(--pp-paper);
}
.pp-contents button[aria-current="true"] {
  box-shadow: inset 2px 0 var(--pp-gold);
}
.pp-contents bdi {
  font-family: var(--pp-serif);
}
.pp-contents span {
  flex: none;
  font-size: 12px;
}
.pp-contents small {
  grid-column: 1 / -1;
  font-size: 13px;
}
.pp-leaf {
  padding: clamp(20px, 4.5cqi, 48px) clamp(18px, 4.5cqi, 48px) 18px;
}
.pp-leaf > header {
  display: grid;
  gap: 8px;
  margin-bottom: 22px;
  text-align: center;
}
.pp-leaf h2 {
  font-size: 27px;
  text-wrap: balance;
}
.pp-prose {
  font: 16.5px/1.7 var(--pp-serif);
}
.pp-prose p,
p.pp-prose {
  white-space: pre-wrap;
  tab-size: 4;
}
.pp-prose img {
  display: block;
  max-width: 100%;
  max-height: 520px;
  margin: 18px auto 0;
  border-radius: 3px;
}
.pp-prose > :is(section, .pp-problem) {
  margin-top: 18px;
}
.pp-prose audio {
  width: 100%;
}
.pp-versions {
  width: 100%;
}
.pp-versions section {
  max-height: 320px;
  padding: 10px 12px;
  overflow-y: auto;
  border: 1px solid var(--pp-line);
  border-radius: 4px;
  background: var(--pp-paper);
}
.pp-prose p + p {
  margin-top: 0.85em;
}
div.pp-prose::after {
  content: "";
  display: block;
  width: 6px;
  height: 6px;
  margin: 26px auto 22px;
  background: var(--pp-gold);
  rotate: 45deg;
}
.pp-blank {
  padding-block: 56px;
}
.pp-card {
  max-width: 600px;
  margin-block: 12px;
}
.pp-card .pp-row {
  justify-content: center;
}
.pp-preview {
  box-sizing: border-box;
  width: 100%;
  height: 75vh;
  border: 1px solid var(--pp-line);
  border-radius: 6px;
}
`;

// src/styles/letters.css
var letters_default = String.raw`
.pp-envelopes {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(240px, 300px));
  justify-content: center;
  gap: 28px;
  text-align: center;
}
.pp-envelopes .pp-soft {
  padding-inline: 8px;
  font-size: 13px;
}
.pp-envelope {
  box-sizing: border-box;
  position: relative;
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 3px;
  min-height: 204px;
  padding: 50px 16px 14px;
}
.pp-flap {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 74px;
  fill: var(--pp-wash);
  stroke: var(--pp-line);
}
.pp-flap path {
  vector-effect: non-scaling-stroke;
}
.pp-seal {
  position: relative;
  display: grid;
  place-items: center;
  width: 44px;
  height: 44px;
  margin-bottom: 10px;
  border-radius: 48% 52% 50% 47%;
  background: #9c3d2c;
  box-shadow:
    inset 0 0 0 4px #8a3324,
    0 1px 3px rgb(0 0 0 / 35%);
}
.pp-seal .pp-drawing {
  --pp-gold: #f3d3a1;
  width: 25px;
  height: 25px;
  stroke: var(--pp-gold);
  stroke-width: 2.5;
}
.pp-envelope h3 {
  font-size: 22px;
}
.pp-envelope p[dir] {
  font: italic 14px/1.5 var(--pp-serif);
}
.pp-envelope .pp-label {
  margin-top: auto;
  padding-top: 8px;
}
/* Screen recall skips the window only while this heading is on screen. */
.pp-letter h2 {
  position: sticky;
  top: 0;
  z-index: 1;
  padding-block: 6px;
  background: var(--pp-paper);
  font-size: clamp(16px, 4.5cqi, 24px);
}
.pp-pair {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(240px, 100%), 1fr));
  align-items: start;
  gap: 20px 14px;
}
.pp-route {
  min-height: 3.1em;
}
.pp-choice {
  display: flex;
  align-items: center;
  gap: 10px;
}
`;

// src/styles/page.css
var page_default = String.raw`
.pp-page {
  box-sizing: border-box;
  max-width: 1060px;
  margin-inline: auto;
  padding: clamp(12px, 3cqi, 32px) clamp(0px, 6cqi - 20px, 36px) 24px;
}
.pp-in-desktop .pp-page {
  padding-inline: clamp(14px, 4cqi, 36px);
}
.pp-page > .pp-empty {
  margin-top: 12vh;
}
.pp-masthead {
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 10px;
  max-width: 680px;
  margin-inline: auto;
  text-align: center;
}
.pp-masthead > .pp-drawing {
  width: 38px;
  height: 38px;
  stroke: var(--pp-gold);
  stroke-width: 2;
}
.pp-masthead h1 {
  font-size: clamp(28px, 5cqi, 40px);
}
.pp-sentence {
  color: var(--pp-soft);
  text-wrap: balance;
}
.pp-sentence::before {
  content: "";
  display: inline-block;
  box-sizing: border-box;
  width: 9px;
  height: 9px;
  margin-inline-end: 10px;
  border: 1px solid;
  border-radius: 50%;
}
.pp-watching::before {
  border: 0;
  background: var(--pp-gold);
  box-shadow: 0 0 0 4px var(--pp-line);
}
.pp-paused,
.pp-worried {
  color: var(--pp-ink);
  font-weight: 600;
}
.pp-paused::before {
  border: 2px solid var(--pp-alarm);
}
.pp-worried::before {
  border: 0;
  background: var(--pp-alarm);
}
.pp-tabs {
  display: flex;
  flex-wrap: wrap;
  justify-content: center;
  gap: 0 clamp(8px, 6cqi - 12px, 44px);
  margin-top: 20px;
  border-bottom: 1px solid var(--pp-line);
}
.pp-tabs button {
  margin-bottom: -1px;
  padding: 10px 0;
  border: 0;
  border-bottom: 2px solid transparent;
  background: none;
  color: var(--pp-soft);
  font: clamp(14px, 3cqi, 17px) var(--pp-serif);
  cursor: pointer;
}
.pp-tabs button:hover,
.pp-tabs [aria-selected="true"] {
  color: var(--pp-ink);
}
.pp-tabs button[aria-selected="true"] {
  border-color: var(--pp-gold);
}
.pp-chapter {
  display: flex;
  flex-direction: column;
  gap: 32px;
  padding-top: clamp(22px, 4cqi, 36px);
}
.pp-notice {
  position: sticky;
  bottom: 16px;
  z-index: 2;
  display: flex;
  flex-direction: column;
  justify-content: end;
  align-items: center;
  gap: 6px;
  height: 76px;
  pointer-events: none;
}
.pp-notice > div {
  justify-content: center;
  pointer-events: auto;
}
.pp-notice > * {
  padding: 9px 18px;
  border: 1px solid var(--pp-gold);
  border-radius: 20px;
  background: var(--pp-paper);
  box-shadow: 0 6px 20px rgb(0 0 0 / 18%);
  font-size: 14px;
}
`;

// src/styles/rehearsal.css
var rehearsal_default = String.raw`
.pp-run,
.pp-run [role="log"],
.pp-passage {
  gap: 14px;
}
.pp-calendar {
  position: sticky;
  top: 0;
  z-index: 1;
  gap: 6px;
  padding-block: 8px 12px;
  background: var(--pp-ground);
}
.pp-calendar h2 {
  min-width: 3.6em;
  font-size: 30px;
  font-variant-numeric: tabular-nums;
}
.pp-days {
  display: flex;
  align-items: end;
  gap: clamp(2px, 0.5cqi, 5px);
  height: 20px;
}
.pp-days i {
  flex: 1;
  height: 7px;
  border-radius: 2px;
  background: var(--pp-line);
}
.pp-days [data-eventful="true"] {
  height: 20px;
}
.pp-days [data-past="true"] {
  background: var(--pp-gold);
}
.pp-note {
  display: flex;
  gap: 14px;
}
.pp-note > .pp-drawing {
  width: 40px;
  height: 40px;
  margin-top: 8px;
  stroke-width: 1.8;
}
@container (max-width: 480px) {
  .pp-note > .pp-drawing {
    display: none;
  }
}
.pp-note .pp-paper {
  flex: 1;
  min-width: 0;
  padding: 12px 18px 14px;
  border-radius: 4px 14px 14px;
}
.pp-note:not([data-role="owner"]) .pp-paper {
  border-color: var(--pp-gold);
}
.pp-note header {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  justify-content: space-between;
  gap: 0 12px;
  margin-bottom: 5px;
}
.pp-note header .pp-soft {
  font-size: 12px;
}
.pp-said {
  font-size: 14px;
  white-space: pre-wrap;
}
.pp-cargo {
  margin-top: 10px;
  padding-top: 9px;
  border-top: 1px dashed var(--pp-line);
  font: italic 16px var(--pp-serif);
}
form.pp-turn {
  gap: 10px;
}
.pp .pp-passage [tabindex] {
  scroll-margin-top: 200px;
}
.pp-answer {
  align-self: end;
  padding: 9px 16px;
  border: 1px solid var(--pp-gold);
  border-radius: 14px 4px 14px 14px;
  background: var(--pp-paper);
}
.pp-run > .pp-empty {
  margin-top: 20px;
}
@media (prefers-reduced-motion: no-preference) {
  .pp-note {
    animation: pp-arrive 0.6s calc(var(--pp-order) * 0.7s) ease-out backwards;
  }
}
@keyframes pp-arrive {
  from {
    opacity: 0;
    translate: 0 10px;
  }
}
`;

// src/styles/touch.css
var touch_default = String.raw`
/* On a phone, or under a finger, every target is 44 pixels each way. */
.pp > * {
  --pp-target: 0px;
}
@container (max-width: 600px) {
  .pp > * {
    --pp-target: 44px;
  }
}
@media (pointer: coarse) {
  .pp > * {
    --pp-target: 44px;
  }
}
.pp :is(button, select, summary, .pp-field input, .pp-choice label) {
  box-sizing: border-box;
  min-width: var(--pp-target);
  min-height: var(--pp-target);
}
.pp :is(summary, .pp-choice label) {
  align-content: center;
}
.pp .pp-choice > :first-child {
  flex: none;
  width: max(18px, var(--pp-target));
  height: max(18px, var(--pp-target));
}
`;

// src/styles/watch.css
var watch_default = String.raw`
/* How it works: five stations on a road, and the way back. */
.pp-how ol {
  display: grid;
  grid-template-columns: repeat(5, 1fr);
}
.pp-how li {
  position: relative;
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 8px;
  padding-inline: 10px;
  text-align: center;
}
.pp-how li + li::before {
  content: "";
  position: absolute;
  top: 33px;
  right: calc(50% + 44px);
  width: calc(100% - 88px);
  border-top: 2px dotted var(--pp-gold);
}
.pp-how strong {
  display: block;
  margin-bottom: 3px;
  font: 17px/1.3 var(--pp-serif);
}
.pp-how .pp-soft {
  font-size: 13px;
}
.pp-way-back {
  position: relative;
  width: 60%;
  height: 24px;
  margin: 14px 0 14px 10%;
  border: 1px solid var(--pp-gold);
  border-top: 0;
  border-radius: 0 0 22px 22px;
  font: italic 15px/22px var(--pp-serif);
  text-align: center;
}
.pp-way-back::before {
  content: "";
  position: absolute;
  top: 0;
  left: -4.5px;
  width: 7px;
  height: 7px;
  border: solid var(--pp-gold);
  border-width: 1px 0 0 1px;
  box-sizing: content-box;
  rotate: 45deg;
}
.pp-way-back span {
  position: relative;
  top: 12px;
  padding-inline: 14px;
  background: var(--pp-ground);
}
@container (max-width: 720px) {
  .pp-how {
    align-self: center;
  }
  .pp-how ol {
    grid-template-columns: 1fr;
    gap: 20px;
  }
  .pp-how li {
    flex-direction: row;
    gap: 16px;
    padding: 0;
    text-align: start;
  }
  .pp-how .pp-drawing {
    width: 48px;
    height: 48px;
  }
  .pp-how li + li::before {
    inset: -19px auto auto 23px;
    width: 0;
    height: 18px;
    border: 0;
    border-left: 2px dotted var(--pp-gold);
  }
  .pp-way-back {
    width: auto;
    height: auto;
    margin: 22px 0 0;
    border: 0;
  }
  .pp-way-back::before {
    content: none;
  }
  .pp-way-back span {
    position: static;
    padding: 0;
  }
}

/* The checklist, and the people in it. */
.pp-checklist > header {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  justify-content: space-between;
  gap: 4px 16px;
  margin-bottom: 16px;
}
.pp-checklist > ol > li {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-items: center;
  gap: 3px clamp(10px, 2cqi, 16px);
  padding-block: 16px;
  border-top: 1px solid var(--pp-line);
}
.pp-checklist > ol > li:last-child {
  padding-bottom: 0;
}
.pp-checklist li > .pp-stack {
  grid-column: 2;
}
.pp-mark {
  display: grid;
  place-items: center;
  flex: none;
  width: 28px;
  height: 28px;
  border: 1px solid var(--pp-gold);
  border-radius: 50%;
  font: 14px/1 var(--pp-serif);
}
.pp-mark[data-done="true"] {
  background: var(--pp-gold);
  color: #1d1407;
}
.pp code.pp-command {
  padding: 6px 12px;
  font-size: 14px;
  user-select: all;
}
.pp-people li {
  margin-bottom: 14px;
  padding-bottom: 14px;
  border-bottom: 1px solid var(--pp-line);
}
.pp-people .pp-mark {
  width: 38px;
  height: 38px;
  margin-inline-end: 4px;
  font-size: 18px;
}
.pp-invitation {
  margin-top: 8px;
  padding: clamp(12px, 2cqi, 20px);
  border: 1px dashed var(--pp-gold);
  border-radius: 6px;
}
.pp-invitation blockquote {
  font-family: var(--pp-serif);
  white-space: pre-wrap;
}
.pp-colophon {
  display: grid;
  gap: 8px;
  color: var(--pp-soft);
  font-size: 13px;
}
.pp-colophon code {
  padding: 0;
  background: none;
}
.pp-colophon summary {
  cursor: pointer;
}
.pp-colophon li {
  padding-top: 6px;
}
.pp-colophon li span {
  margin-inline-end: 8px;
  font-style: italic;
}

.pp-sheet {
  box-sizing: border-box;
  width: 100%;
  height: 30rem;
  border: 1px solid var(--pp-line);
  border-radius: 6px;
}
`;

// src/Surface.jsx
var STYLES = [touch_default, base_default, page_default, watch_default, book_default, letters_default, rehearsal_default].join("");
function Surface({ host: host2, className = "", children }) {
  const root = useRef11(null);
  useKeptFocus(root);
  return /* @__PURE__ */ createElement(HostContext.Provider, { value: host2 }, /* @__PURE__ */ createElement("div", { className: `pp pp-in-${host2.name} ${className}`, lang: "en", ref: root }, /* @__PURE__ */ createElement("style", null, STYLES), children));
}

// src/desktop/Card.jsx
var ID = /^[\w-]{1,64}$/;
function Card({ id = "", streaming, onOpenBook }) {
  return /* @__PURE__ */ createElement("div", { className: "pp-card" }, ID.test(id.trim()) ? /* @__PURE__ */ createElement(Proposal, { key: id, path: `/pages/${id.trim()}`, onOpenBook }) : streaming ? /* @__PURE__ */ createElement(Loading, null, "Hermes is writing your page\u2026") : /* @__PURE__ */ createElement(Problem, null, "This card names no page. Ask Hermes to draft it again."));
}
function Proposal({ path, onOpenBook }) {
  const { data, error, reload } = useRemote(path);
  const add = useAction(async (call) => {
    await call("POST", `${path}/add`);
    await reload();
  });
  if (!data) {
    return error ? /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error) : /* @__PURE__ */ createElement(Loading, null, "Fetching your page\u2026");
  }
  const isDraft = data.page.is_draft;
  return /* @__PURE__ */ createElement(Leaf, { page: data.page }, /* @__PURE__ */ createElement("div", { className: "pp-row" }, isDraft && /* @__PURE__ */ createElement(Button2, { look: "main", ...add.button }, "Add to my Book"), /* @__PURE__ */ createElement("p", { className: "pp-soft", role: "status" }, isDraft ? "It is only a draft until you add it." : "This page is in your Book."), !isDraft && /* @__PURE__ */ createElement(Button2, { onClick: onOpenBook }, "Open Psychopomp")), /* @__PURE__ */ createElement(Problem, null, add.error || error));
}

// src/desktop/chat.js
import * as sdk2 from "@hermes/plugin-sdk";
var TRIES = 12;
var PAUSE_MS = 150;
async function openChat(text, copy) {
  const { host: host2 } = sdk2;
  host2.newChat();
  for (let tries = 0; host2.composer && tries < TRIES; tries++) {
    if (await host2.composer.setDraft("new", text)) return host2.composer.focus("new");
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  const message = await copy(text).then(
    () => `\u201C${text}\u201D is on your clipboard. Paste it to begin.`,
    () => `Say \u201C${text}\u201D to begin.`
  );
  host2.notify({ kind: "info", message });
}

// src/desktop/index.jsx
var PATH = "/psychopomp";
var BACKEND = [sdk3.host.state?.connectionId, sdk3.host.state?.profile].filter(Boolean);
function register(ctx) {
  const memories = new Memories();
  async function copy(text) {
    if (await ctx.os.writeClipboard(text) === false) throw new Error("No clipboard");
  }
  function InDesktop({ className, children }) {
    const backend = BACKEND.map((atom) => sdk3.useValue(atom)).join("/");
    const host2 = {
      name: "desktop",
      memory: memories.of(backend),
      copy,
      send: (path, options) => ctx.rest(path, options),
      openChat: (text) => openChat(text, copy)
    };
    return /* @__PURE__ */ createElement(Surface, { key: backend, host: host2, className }, children);
  }
  ctx.registerMany([
    {
      id: "page",
      area: sdk3.ROUTES_AREA,
      title: "Psychopomp",
      data: { path: PATH },
      render: () => /* @__PURE__ */ createElement(InDesktop, { className: "pp-scrolls" }, /* @__PURE__ */ createElement(App, null))
    },
    { id: "sidebar", area: sdk3.SIDEBAR_NAV_AREA, data: { path: PATH, label: "Psychopomp", codicon: "book" } },
    {
      id: "card",
      area: sdk3.TRANSCRIPT_DIRECTIVE_AREA,
      data: {
        name: "psychopomp-page",
        render: ({ attrs, streaming }) => /* @__PURE__ */ createElement(InDesktop, null, /* @__PURE__ */ createElement(Card, { id: attrs.id, streaming, onOpenBook: () => sdk3.host.navigate(PATH) }))
      }
    }
  ]);
}
var index_default = {
  id: "psychopomp",
  name: "Psychopomp",
  description: "Your Book, your sealed letters, and the watch that carries them.",
  register
};
export {
  index_default as default
};
