// A stand-in for @hermes/plugin-sdk. It has only names that Desktop has, and objects to any other prop.
import { useSyncExternalStore } from "react";

function check(component, props, allowed) {
  for (const [name, value] of Object.entries(props)) {
    const rule = allowed[name];
    if (!name.startsWith("aria-") && !(Array.isArray(rule) ? rule.includes(value) : rule)) {
      throw new Error(`${component} does not take ${name}=${value}`);
    }
  }
}

const any = (names) => Object.fromEntries(names.split(" ").map((name) => [name, true]));
const FIELD = any("id dir value onChange placeholder autoFocus readOnly");

function Button(props) {
  check("Button", props, {
    ...any("children className type onClick autoFocus"),
    variant: ["default", "secondary", "outline", "ghost", "destructive", "link", "text", "textStrong"],
  });
  const { variant, ...native } = props;
  return <button data-variant={variant} {...native} />;
}

function Input(props) {
  check("Input", props, { ...FIELD, ...any("list type min max") });
  return <input {...props} />;
}

function Textarea(props) {
  check("Textarea", props, { ...FIELD, ...any("rows spellCheck translate") });
  return <textarea {...props} />;
}

function Checkbox(props) {
  check("Checkbox", props, any("id checked onCheckedChange"));
  const { onCheckedChange, ...native } = props;
  return <input type="checkbox" {...native} onChange={(event) => onCheckedChange(event.target.checked)} />;
}

export function atom(value) {
  const listeners = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      listeners.forEach((listener) => listener());
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export const useValue = (store) => useSyncExternalStore(store.subscribe, store.get);

/** `app` holds the window's atoms. `isNewer` adds what only some Desktops are known to have. */
export function makeSdk(app, isNewer) {
  let isComposerDrawn = false;
  const host = {
    navigate: app.path.set,
    notify: (toast) => (
      check("notify", toast, { kind: ["info"], message: true }),
      app.toast.set(toast.message)
    ),
    newChat() {
      app.path.set("/");
      setTimeout(() => (isComposerDrawn = true), 200);
    },
  };
  if (isNewer) {
    host.state = { connectionId: atom("local"), profile: app.profile };
    host.composer = {
      setDraft: async (chat, text) => chat === "new" && isComposerDrawn && (app.draft.set(text), true),
      focus: () => document.getElementById("composer").focus(),
    };
  }
  return {
    ...{ Button, Checkbox, Input, Textarea, host, useValue },
    ROUTES_AREA: "routes",
    SIDEBAR_NAV_AREA: "sidebar.nav",
    TRANSCRIPT_DIRECTIVE_AREA: "transcript.directives",
  };
}
