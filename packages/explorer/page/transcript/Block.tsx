import type { ContentBlock } from "@backtrail/memory";
import type { Location } from "@backtrail/schema";
import {
  Bell,
  Bot,
  Brain,
  History,
  ListChecks,
  Mail,
  Paperclip,
  SquareTerminal,
  Webhook,
} from "lucide-react";
import { use } from "react";
import { change, Link } from "../app/address";
import { counted, duration } from "../kit/format";
import { Badge, Details } from "../kit/labels";
import { Markdown } from "../text/Markdown";
import { Fold, LongText } from "./Fold";
import { ReadingContext, refTo } from "./reading";
import { ToolCall } from "./ToolCall";

const NOTES = {
  recap: { icon: History, label: "Recap" },
  task_notification: { icon: Bell, label: "Notification" },
  local_command: { icon: SquareTerminal, label: "Command output" },
  attachment: { icon: Paperclip, label: "Attached" },
};

export const callsOf = (block: ContentBlock) => ("toolCalls" in block ? block.toolCalls : []);

/** The field of a location under which a block's text is found. */
export function locationOfBlock(block: ContentBlock): { field?: Location["field"]; text?: string } {
  if (block.kind === "text") return { field: "assistantMessage", text: block.text };
  if (block.kind === "thinking") return { field: "thinking", text: block.text };
  if (block.kind === "recap") return { field: "assistantMessage", text: block.content };
  if (block.kind === "agent_message") return { field: "userMessage", text: block.body };
  if (block.kind === "plan_mode" && block.toolCalls.length === 0)
    return { field: block.status === "approved" ? "userMessage" : "assistantMessage", text: block.plan };
  return "content" in block ? { field: "userMessage", text: block.content } : {};
}

interface Props {
  id: string;
  turn: number;
  block: ContentBlock;
  hit: Location | null;
  loadAll(): void;
}

export function Block({ id, turn, block, hit, loadAll }: Props) {
  const fold = { id, isHit: hit !== null };
  const calls = callsOf(block).map((call, position) => (
    <ToolCall
      key={call.id || position}
      id={`${id} ${position}`}
      turn={turn}
      call={call}
      hit={hit?.callId === call.id ? hit.field : null}
      loadAll={loadAll}
    />
  ));
  const typed = (label: string, text: string) => (
    <div className="prompt" data-hit={fold.isHit || undefined}>
      <Badge>{label}</Badge>
      <LongText text={text} isWhole={fold.isHit} className="plain" />
    </div>
  );
  switch (block.kind) {
    case "text":
      return (
        <div className="reply" data-hit={fold.isHit || undefined}>
          <Markdown text={block.text} />
        </div>
      );
    case "thinking":
      return (
        <Fold {...fold} icon={Brain} label="Thinking" note={block.text}>
          <Markdown text={block.text} />
        </Fold>
      );
    case "tool_calls":
      return calls;
    case "sub_agent":
    case "background_agent":
      return block.agents.map((agent) => <SubAgent key={agent.agentId} agent={agent} turn={turn} />);
    case "queued_prompt":
      return typed("typed meanwhile", block.content);
    case "feedback":
      return typed(`feedback on ${block.toolName ?? "the plan"}`, block.content);
    case "answer":
      return (
        <>
          <div className="reply">
            <Markdown text={block.question} />
          </div>
          {typed("answer", block.content)}
        </>
      );
    case "interruption":
      return (
        <div>
          <Badge>interrupted by the user</Badge>
        </div>
      );
    case "plan_mode":
      return (
        <>
          <Fold
            {...fold}
            icon={ListChecks}
            label="Plan"
            note={block.heading || block.plan}
            marks={<Badge>{block.status}</Badge>}
            isLandmark
          >
            <Markdown text={block.plan} />
          </Fold>
          {calls}
        </>
      );
    case "agent_message":
      return (
        <Fold {...fold} icon={Mail} label={`From ${block.sender}`} note={block.body} isLandmark>
          <Markdown text={block.body} />
        </Fold>
      );
    case "hook_event": {
      const lines = block.events.map(({ eventName, command, output, stderr }) =>
        [eventName, command, output, stderr].filter(Boolean).join("\n  "),
      );
      return (
        <Fold
          {...fold}
          icon={Webhook}
          label="Hooks"
          note={[...new Set(block.events.map((event) => event.eventName))].join(", ")}
        >
          <LongText text={lines.join("\n")} />
        </Fold>
      );
    }
    default:
      return (
        <Fold
          {...fold}
          {...NOTES[block.kind]}
          note={block.kind === "attachment" ? block.path : block.content}
        >
          <LongText text={block.content} isWhole={fold.isHit} />
        </Fold>
      );
  }
}

function SubAgent({
  agent,
  turn,
}: {
  agent: Extract<ContentBlock, { kind: "sub_agent" }>["agents"][number];
  turn: number;
}) {
  const { sessionId } = use(ReadingContext);
  return (
    <Link
      to={{ transcript: refTo(sessionId, { agentId: agent.agentId }) }}
      className="sub-agent"
      onClickCapture={() => change({ turn: `${turn}` }, { replace: true })}
    >
      <Bot />
      <strong className="one-line">Sub-agent: {agent.name ?? agent.agentId}</strong>
      <Details>
        {agent.type}
        {agent.isBackground && "in the background"}
        {agent.status}
        {agent.toolUseCount && counted(agent.toolUseCount, "tool call")}
        {agent.durationMs && duration(agent.durationMs)}
      </Details>
      {agent.resultText && <span className="report">{agent.resultText.slice(0, 400)}</span>}
    </Link>
  );
}
