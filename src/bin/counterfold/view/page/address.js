// The page keeps all its state in the address, so that Back, reload and bookmarks work.

const read = () => new URLSearchParams(location.hash.slice(1));

/** One setting, or "" if the address has none. */
export const setting = (name) => read().get(name) ?? "";

/** A setting that is a list. */
export const settings = (name) => setting(name).split(",").filter(Boolean);

/** The address with some settings changed. An empty one is left out. */
export function link(changes) {
  const all = Object.entries({ ...Object.fromEntries(read()), ...changes });
  return `#${new URLSearchParams(all.filter(([, value]) => value !== ""))}`.replaceAll("%2F", "/");
}

/** Changes how the present place is shown, which is no step for Back to undo. */
export function choose(changes) {
  history.replaceState(null, "", link(changes));
  dispatchEvent(new Event("choose"));
}

/** Adds `item` to a list, or takes it out. */
export function toggle(name, item) {
  const items = new Set(settings(name));
  if (!items.delete(item)) items.add(item);
  choose({ [name]: [...items].join() });
}
