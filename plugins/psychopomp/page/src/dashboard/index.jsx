import { useEffect, useState } from "react";
import { Memories } from "../memory.js";
import { App } from "../App.jsx";
import { Surface } from "../Surface.jsx";
import { send } from "./send.js";

const memories = new Memories();

function hostFor(profile) {
  const query = profile ? `?${new URLSearchParams({ profile })}` : "";
  return {
    name: "dashboard",
    memory: memories.of(profile),
    copy: (text) => navigator.clipboard.writeText(text),
    send: (path, options) => send(`/api/plugins/psychopomp${path}${query}`, options),
  };
}

function Tab() {
  const [host, setHost] = useState(null);
  // The dashboard mounts a tab afresh for each profile, and only then writes that profile into the address.
  useEffect(() => {
    const timer = setTimeout(() => setHost(hostFor(new URLSearchParams(location.search).get("profile"))));
    return () => clearTimeout(timer);
  }, []);
  return (
    host && (
      <Surface host={host}>
        <App />
      </Surface>
    )
  );
}

window.addEventListener("beforeunload", (event) => memories.hasUnsent && event.preventDefault());
window.__HERMES_PLUGINS__.register("psychopomp", Tab);
