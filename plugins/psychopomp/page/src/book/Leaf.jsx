/** One page, set as it is in the Book, with `children` at its foot. */
export function Leaf({ page, children }) {
  return (
    <article className="pp-paper pp-leaf">
      <header>
        <p className="pp-label">
          {page.occasion}
          {page.is_draft ? " · Draft" : page.kept_back && " · Kept back"}
        </p>
        <h2 dir="auto">{page.heading}</h2>
      </header>
      <div className="pp-prose">
        {page.paragraphs.map((paragraph, index) => (
          <p key={index} dir="auto">
            {paragraph}
          </p>
        ))}
      </div>
      <footer className="pp-stack">{children}</footer>
    </article>
  );
}
