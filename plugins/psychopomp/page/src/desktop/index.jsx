// A named import that an older Desktop lacks would stop the whole module from loading.
import * as sdk from "@hermes/plugin-sdk";
import { Memories } from "../memory.js";
import { App } from "../App.jsx";
import { Surface } from "../Surface.jsx";
import { Card } from "./Card.jsx";
import { openChat } from "./chat.js";

const PATH = "/psychopomp";

// Together these say whose Book ctx.rest reaches.
const BACKEND = [sdk.host.state?.connectionId, sdk.host.state?.profile].filter(Boolean);

function register(ctx) {
  const memories = new Memories();

  async function copy(text) {
    if ((await ctx.os.writeClipboard(text)) === false) throw new Error("No clipboard");
  }

  function InDesktop({ className, children }) {
    const backend = BACKEND.map((atom) => sdk.useValue(atom)).join("/");
    const host = {
      name: "desktop",
      memory: memories.of(backend),
      copy,
      send: (path, options) => ctx.rest(path, options),
      openChat: (text) => openChat(text, copy),
    };
    return (
      <Surface key={backend} host={host} className={className}>
        {children}
      </Surface>
    );
  }

  ctx.registerMany([
    {
      id: "page",
      area: sdk.ROUTES_AREA,
      title: "Psychopomp",
      data: { path: PATH },
      render: () => (
        <InDesktop className="pp-scrolls">
          <App />
        </InDesktop>
      ),
    },
    { id: "sidebar", area: sdk.SIDEBAR_NAV_AREA, data: { path: PATH, label: "Psychopomp", codicon: "book" } },
    {
      id: "card",
      area: sdk.TRANSCRIPT_DIRECTIVE_AREA,
      data: {
        name: "psychopomp-page",
        render: ({ attrs, streaming }) => (
          <InDesktop>
            <Card id={attrs.id} streaming={streaming} onOpenBook={() => sdk.host.navigate(PATH)} />
          </InDesktop>
        ),
      },
    },
  ]);
}

export default {
  id: "psychopomp",
  name: "Psychopomp",
  description: "Your Book, your sealed letters, and the watch that carries them.",
  register,
};
