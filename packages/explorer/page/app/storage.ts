/** Local storage, which a browser may refuse. The page then only forgets sooner. */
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
      // Refused.
    }
  },
};
