import "./app/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/queries";
import { App } from "./app/App";
import { currentAddress } from "./app/address";
import { enterPlace } from "./app/place";
import { prefetchTranscript } from "./transcript/target";

enterPlace();
// A failure is ignored here, because the view reports it when it makes the same request.
prefetchTranscript(currentAddress()).catch(() => {});

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
