/** Local storage. Where a browser refuses it, the page works and only does not remember settings. */
export const stored = {
  get(name: string): string | null {
    try {
      return localStorage.getItem(`backtrail.${name}`);
    } catch {
      return null;
    }
  },
  set(name: string, value: string): void {
    try {
      localStorage.setItem(`backtrail.${name}`, value);
    } catch {
      // The browser refuses storage, so the value is not remembered.
    }
  },
};
