import { createContext } from "react";

/** What differs between Desktop and the dashboard: { name, send, copy, memory, openChat? }. */
export const HostContext = createContext(null);

/** What every chapter shares: { status, changed(notice?) }. */
export const AppContext = createContext(null);

/** Whether the surrounding form is being sent, and so takes no changes. */
export const LockContext = createContext(false);
