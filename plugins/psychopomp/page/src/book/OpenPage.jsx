import { Button } from "kit";
import { useContext } from "react";
import { AppContext } from "../contexts.js";
import { usePlace } from "../memory.js";
import { Act, AskFirst } from "../parts/actions.jsx";
import { StillHeld } from "../watch/Kit.jsx";
import { Leaf } from "./Leaf.jsx";
import { useWriting } from "./writing.js";

export function OpenPage({ page }) {
  const { status, changed } = useContext(AppContext);
  const { edit } = useWriting();
  const [, go] = usePlace();
  const { id, kept_back } = page;
  const change = (notice, method, path, body) => async (call) => {
    // The page stays open, though adding a draft moves it in the list.
    go({ pageId: id });
    await call(method, `/pages/${id}${path}`, body);
    await changed(notice);
  };
  const mayBeInAKit = status.kit.exists && !page.is_draft && !kept_back;
  const keptNotice = kept_back
    ? "The page will be shared."
    : "The page is yours alone, and will not be shared.";
  return (
    <Leaf page={page}>
      <div className="pp-row pp-centred">
        {page.is_draft && (
          <Act look="main" perform={change("The page is in your Book.", "POST", "/add")}>
            Add to my Book
          </Act>
        )}
        <Button look="quiet" onClick={() => edit(page)}>
          Edit
        </Button>
        {mayBeInAKit && (
          <AskFirst
            question={
              <>
                The page will be left out of the shared Book.
                <StillHeld id={id} />
              </>
            }
            yes="Keep it back"
            no="Leave it shared"
            perform={change("The page is kept back.", "PATCH", "", { kept_back: true })}
          >
            Keep it back
          </AskFirst>
        )}
        {!page.is_draft && !mayBeInAKit && (
          <Act look="quiet" perform={change(keptNotice, "PATCH", "", { kept_back: !kept_back })}>
            {kept_back ? "Share it again" : "Keep it back"}
          </Act>
        )}
        <AskFirst
          question={
            <>
              The page will be gone from your Book for good.
              <StillHeld id={id} />
            </>
          }
          yes="Delete it"
          perform={change("The page is deleted.", "DELETE", "")}
        >
          Delete
        </AskFirst>
      </div>
    </Leaf>
  );
}
