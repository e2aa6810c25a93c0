import * as sdk from "@hermes/plugin-sdk";

const TRIES = 12;
const PAUSE_MS = 150;

/** Open a new chat with `text` ready to send. An older Desktop has no way to fill the composer. */
export async function openChat(text, copy) {
  const { host } = sdk;
  host.newChat();
  // The composer refuses a draft until the new chat has been drawn.
  for (let tries = 0; host.composer && tries < TRIES; tries++) {
    if (await host.composer.setDraft("new", text)) return host.composer.focus("new");
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  const message = await copy(text).then(
    () => `“${text}” is on your clipboard. Paste it to begin.`,
    () => `Say “${text}” to begin.`,
  );
  host.notify({ kind: "info", message });
}
