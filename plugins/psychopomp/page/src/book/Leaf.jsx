import { Button } from "kit";
import { useState } from "react";
import { LONG_PATIENCE_MS, useRemote } from "../backend.js";
import { Problem } from "../parts/states.jsx";

/** One page, set as it is in the Book, with `children` at its foot. */
export function Leaf({ page, children }) {
  return (
    <article className="pp-paper pp-leaf">
      <header aria-live="polite">
        <p className="pp-label">
          {page.occasion}
          {page.is_draft ? " · Draft" : page.kept_back && " · Kept back"}
        </p>
        <h2 dir="auto">{page.heading}</h2>
      </header>
      <div className="pp-prose">
        {page.stanzas.map((stanza, index) => (
          <p key={index} dir="auto">
            {stanza}
          </p>
        ))}
        {page.files.map((file, index) =>
          file.is_photo ? (
            <Photo
              key={file.id}
              pageId={page.id}
              file={file}
              alt={`Photo ${index + 1} of “${page.heading}”`}
            />
          ) : (
            <VoiceNote key={file.id} pageId={page.id} file={file} />
          ),
        )}
      </div>
      <footer className="pp-stack">{children}</footer>
    </article>
  );
}

// An address in `src` could carry neither the dashboard's token nor Desktop's connection.
function useFile(pageId, file, isWanted = true) {
  return useRemote(isWanted && `/pages/${pageId}/files/${file.id}`, { patience: LONG_PATIENCE_MS });
}

export function Photo({ pageId, file, alt }) {
  const { data, error } = useFile(pageId, file);
  return data ? <img src={data.src} alt={alt} /> : <Problem>{error}</Problem>;
}

function VoiceNote({ pageId, file }) {
  const [isWanted, setWanted] = useState(false);
  const { data, error } = useFile(pageId, file, isWanted);
  return (
    <section className="pp-row pp-centred">
      {data ? (
        <audio controls autoPlay src={data.src} aria-label="A voice note" />
      ) : (
        <Button aria-busy={isWanted && !error} onClick={() => setWanted(true)}>
          Play the voice note
        </Button>
      )}
      <Problem>{error}</Problem>
    </section>
  );
}
