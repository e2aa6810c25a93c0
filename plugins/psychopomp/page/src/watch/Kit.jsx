import { Button } from "kit";
import { useContext, useEffect, useRef, useState } from "react";
import { LONG_PATIENCE_MS, useAction, useRemote } from "../backend.js";
import { AppContext } from "../contexts.js";
import { useMemory } from "../memory.js";
import { Act, Copy } from "../parts/actions.jsx";
import { Field } from "../parts/Field.jsx";
import { Form } from "../parts/Form.jsx";
import { saveFile } from "../parts/saving.js";
import { Detail } from "../parts/Standing.jsx";
import { Problem } from "../parts/states.jsx";
import { CONFIDENTIAL_WINDOW } from "../words.js";

const POLL_MS = 2000;

/** The checklist's last step. */
export function Kit({ detail }) {
  const [order] = useMemory("order");
  const [sheets] = useMemory("cards");
  return (
    <section className="pp-stack" aria-label="The kit">
      <Detail>{detail}</Detail>
      {sheets && order ? <Sheets /> : order ? <Agreeing /> : <Choices />}
    </section>
  );
}

/** Which kits still hold a page or a letter, for the question before it is taken back. */
export function StillHeld({ id }) {
  const { kit } = useContext(AppContext).status;
  const { data, error } = useRemote(kit.exists && `/kit/holding/${id}`);
  return kit.exists && ` ${data?.sentence ?? (error ? "A kit may still hold it." : "Looking in your kits…")}`;
}

function Choices() {
  const { status, changed } = useContext(AppContext);
  const { kit } = status;
  const [, setOrder] = useMemory("order");
  const [numbers, setNumbers] = useState({ shares: `${kit.shares || 3}`, needed: `${kit.needed || 2}` });
  const ask = (body) => async (call) => setOrder(await call("POST", "/kit/cards", body));
  const asking = useAction(ask({ shares: Number(numbers.shares), needed: Number(numbers.needed) }), {
    about: numbers,
  });
  const field = (name) => ({
    type: "number",
    min: 1,
    value: numbers[name],
    onChange: (value) => setNumbers({ ...numbers, [name]: value }),
  });

  async function save(call) {
    const { id, name, left_out } = await call("POST", "/kit", undefined, LONG_PATIENCE_MS);
    const pieces = [];
    for (let offset = 0; offset !== null;) {
      const piece = await call("POST", "/kit/piece", { id, offset }, LONG_PATIENCE_MS);
      pieces.push(new Blob([piece.text]));
      offset = piece.next;
    }
    saveFile(name, pieces);
    await changed("Your kit is saved. Copy it to places that will outlive this machine.");
    if (left_out.length) throw new Error(left_out.join(" "));
  }

  const form = (
    <Form className="pp-stack" action={asking}>
      <div className="pp-pair">
        <Field label="Cards to make" {...field("shares")} />
        <Field label="Cards needed to open it" {...field("needed")} />
      </div>
      <div className="pp-row">
        <Button type="submit" aria-busy={asking.isBusy}>
          {kit.shares ? "Replace the family’s cards" : "Make the cards"}
        </Button>
        <Problem>{asking.error}</Problem>
      </div>
    </Form>
  );
  if (!kit.shares) {
    return (
      <>
        <p className="pp-soft">
          A kit is one file with your Book and letters, and printed cards that open it together.
        </p>
        {form}
      </>
    );
  }
  return (
    <>
      <div className="pp-row">
        <Act look={kit.is_stale ? "main" : "plain"} perform={save}>
          Save the kit
        </Act>
        {kit.without_a_card.length > 0 && (
          <Act perform={ask({})}>Make a card for {kit.without_a_card.join(", ")}</Act>
        )}
      </div>
      <details>
        <summary>A card is lost</summary>
        <div className="pp-stack">
          <p className="pp-soft">
            The cards that you replace open no newer kit, but still open the older ones.
          </p>
          {form}
          <div className="pp-row">
            {kit.with_a_card.map((name) => (
              <Act key={name} perform={ask({ card_for: name })}>
                Replace {name}’s card
              </Act>
            ))}
          </div>
        </div>
      </details>
    </>
  );
}

function Agreeing() {
  const [order, setOrder] = useMemory("order");
  const [, setSheets] = useMemory("cards");
  const collecting = useAction(
    async (call) => {
      const { cards } = await call("POST", "/kit/cards/collect", { ticket: order.ticket }, LONG_PATIENCE_MS);
      if (cards.length) setSheets(cards);
    },
    { name: `collecting ${order.ticket}` },
  );
  useEffect(() => {
    const timer = setInterval(collecting.run, POLL_MS);
    return () => clearInterval(timer);
  }, [order]);
  const [problem, setProblem] = useState("");
  useEffect(() => void (collecting.isBusy || setProblem(collecting.error)), [collecting.isBusy]);
  return (
    <>
      <p>
        Cards open your letters, so Hermes needs to hear from you. Send it this in your chat, and come back
        here.
      </p>
      <div className="pp-row">
        <code className="pp-command">{order.command}</code>
        <Copy text={order.command}>Copy the command</Copy>
        <Button look="quiet" onClick={() => setOrder(null)}>
          Cancel
        </Button>
      </div>
      <Problem>{problem}</Problem>
    </>
  );
}

function Sheets() {
  const { changed } = useContext(AppContext);
  const [order, setOrder] = useMemory("order");
  const [sheets, setSheets] = useMemory("cards");
  const left = sheets.filter((sheet) => !sheet.isTaken);
  const close = () => (setSheets(null), setOrder(null));

  // The cards count from the moment when the first one leaves this window.
  const take = (sheet) => (hand) => async (call) => {
    await call("POST", "/kit/cards/use", { ticket: order.ticket }, LONG_PATIENCE_MS);
    hand();
    setSheets((all) =>
      all?.map((other) => (other.name === sheet.name ? { ...other, isTaken: true } : other)),
    );
    await changed();
  };

  return (
    <>
      <p className="pp-label">{CONFIDENTIAL_WINDOW}</p>
      <p>
        These cards are shown only once. Choose each holder’s language, print or save each card, and give each
        to a different person. Keep no card beside the kit.
      </p>
      {sheets.map((sheet) => (
        <Sheet key={sheet.name} {...sheet} take={take(sheet)} />
      ))}
      <div className="pp-row">
        {left.length === sheets.length ? (
          <Button look="quiet" onClick={close}>
            Discard these cards
          </Button>
        ) : left.length ? (
          <p className="pp-soft">Still to print or save: {left.map((sheet) => sheet.title).join(", ")}.</p>
        ) : (
          <Button look="main" onClick={close}>
            I have them all
          </Button>
        )}
      </div>
    </>
  );
}

function Sheet({ title, name, html, take }) {
  const frame = useRef(null);
  return (
    <>
      <iframe
        ref={frame}
        className="pp-sheet"
        title={title}
        sandbox="allow-same-origin allow-modals"
        srcDoc={html}
      />
      <div className="pp-row">
        <Act perform={take(() => frame.current.contentWindow.print())}>Print {title}</Act>
        <Act perform={take(() => saveFile(name, [html]))}>Save {title}</Act>
      </div>
    </>
  );
}
