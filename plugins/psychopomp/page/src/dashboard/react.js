// The dashboard's plugins are classic scripts, and take its React from a global.
export const {
  createContext,
  createElement,
  Fragment,
  useContext,
  useEffect,
  useId,
  useRef,
  useState,
  useSyncExternalStore,
} = window.__HERMES_PLUGIN_SDK__.React;
