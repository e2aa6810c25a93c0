import { createContext } from "react";

/** What differs between Desktop and the dashboard: { name, send, copy, unsaved, openChat? }. */
export const HostContext = createContext(null);

/** What every chapter shares: { status, changed(notice?), open(chapter, intent?) }. */
export const PageContext = createContext(null);
