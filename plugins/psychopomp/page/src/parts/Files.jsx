import { Button } from "kit";
import { useContext, useRef, useState } from "react";
import { LONG_PATIENCE_MS, useRemote } from "../backend.js";
import { LockContext, AppContext } from "../contexts.js";
import { Act } from "./actions.jsx";
import { Problem } from "./states.jsx";

/** Photos and voice notes, as a route takes them. */
export function asSent(uploads) {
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

const isHeic = ({ name, type }) => /[./]hei[cf]$/i.test(name) || /hei[cf]/.test(type);

function Decoder() {
  const { data, reload } = useRemote("/decoder");
  if (!data || data.is_installed) return null;
  return (
    <div className="pp-row">
      <p className="pp-grows">To read a HEIC photo, Hermes needs pillow-heif, a download of about 15 MB.</p>
      <Act perform={(call) => call("POST", "/decoder", undefined, LONG_PATIENCE_MS).then(reload)}>
        Install it
      </Act>
    </div>
  );
}

/** Chooses files, which stay in memory until their form is sent. `stored` are those it already has. */
export function Files({ uploads, onChange, stored = [], takesDocuments = false }) {
  const { limits } = useContext(AppContext).status;
  const isLocked = useContext(LockContext);
  const input = useRef(null);
  const [problem, setProblem] = useState("");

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
      picture: upload.type.startsWith("image/") && !isHeic(upload) && <img src={upload.src} alt="" />,
      remove: () => onChange((before) => before.filter((other) => other !== upload)),
    })),
  ];
  return (
    <section className="pp-stack" aria-label="Photos and voice notes">
      {items.length > 0 && (
        <ul className="pp-files">
          {items.map(({ name, picture, remove }, index) => (
            <li key={`${index} ${name}`} className="pp-row">
              {picture}
              <bdi className="pp-soft pp-grows">{name}</bdi>
              <Button look="quiet" aria-label={`Remove ${name}`} onClick={() => isLocked || remove()}>
                Remove
              </Button>
            </li>
          ))}
        </ul>
      )}
      {uploads.some(isHeic) && <Decoder />}
      <div className="pp-row">
        <input
          ref={input}
          type="file"
          accept={takesDocuments ? undefined : "image/*,audio/*,.heic,.heif,.webm"}
          multiple
          hidden
          onChange={chosen}
        />
        <Button onClick={() => isLocked || input.current.click()}>
          {takesDocuments ? "Add photos, a voice note or a document" : "Add photos or a voice note"}
        </Button>
        <Problem>{problem}</Problem>
      </div>
    </section>
  );
}
