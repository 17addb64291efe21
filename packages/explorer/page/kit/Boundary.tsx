import { Component, type ReactNode } from "react";

/** Shows `fallback` in place of children that failed to render. */
export class Boundary extends Component<{ children: ReactNode; fallback(error: Error): ReactNode }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
