import type { ContentBlock } from "@backtrail/memory";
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
import { type ReactNode, use } from "react";
import { change, Link } from "../app/address";
import { counted, duration } from "../kit/format";
import { Badge, Details } from "../kit/labels";
import { plainProse } from "../search/snippet";
import { Markdown } from "../text/Markdown";
import { Fold, LongText } from "./Fold";
import { Place, useTurn } from "./Place";
import { hookLines, refIn } from "./places";
import { ReadingContext, refTo } from "./reading";
import { Output, ToolCall } from "./ToolCall";

const NOTES = {
  recap: { icon: History, label: "Recap" },
  task_notification: { icon: Bell, label: "Notification" },
  local_command: { icon: SquareTerminal, label: "Command output" },
  attachment: { icon: Paperclip, label: "Attached" },
};

const PLAN_TONES = { pending: undefined, approved: "good", rejected: "bad" } as const;

export function Block({ block }: { block: ContentBlock }) {
  const { turn } = useTurn();
  const at = block.ref ?? "";
  const holds = [at];
  const prose = (text: string, className?: string) => (
    <Place at={at} className={className}>
      <Markdown text={text} />
    </Place>
  );
  const printed = (text: string) => (
    <Place at={at}>
      <LongText text={text} />
    </Place>
  );
  const typed = (label: ReactNode, text: string) => (
    <Place at={at} className="prompt">
      {label}
      <LongText text={text} className="plain" />
    </Place>
  );
  switch (block.kind) {
    case "text":
      return prose(block.text, "reply");
    case "thinking":
      return (
        <Fold holds={holds} icon={Brain} label="Thinking" note={block.text}>
          {prose(block.text)}
        </Fold>
      );
    case "tool_calls":
      return block.toolCalls.map((call, position) => <ToolCall key={call.id || position} call={call} />);
    case "sub_agent":
    case "background_agent":
      return block.agents.map((agent) => (
        <SubAgent key={agent.agentId} agent={agent} turn={turn.turnIndex} />
      ));
    case "queued_prompt":
      return typed(<Badge>typed meanwhile</Badge>, block.content);
    case "feedback": {
      const isOnPlan = turn.contentBlocks.some(
        (each) => each.kind === "plan_mode" && each.toolCalls[0]?.name === block.toolName,
      );
      return typed(
        <Badge tone="warn">feedback on {(!isOnPlan && block.toolName) || "the plan"}</Badge>,
        block.content,
      );
    }
    case "answer":
      return typed(
        <>
          <Badge>answer to</Badge>
          <Markdown text={block.question} />
        </>,
        block.content,
      );
    case "interruption":
      return (
        <Place at={at}>
          <Badge tone="warn">interrupted by the user</Badge>
        </Place>
      );
    case "plan_mode":
      return (
        <Fold
          holds={[at, ...block.toolCalls.map((call) => refIn(turn, "toolResult", call))]}
          icon={ListChecks}
          label="Plan"
          note={block.heading || block.plan}
          marks={<Badge tone={PLAN_TONES[block.status]}>{block.status}</Badge>}
          isLandmark
          // A plan that was handed over stands in place of a prompt.
          isOpenAtFirst={turn.userMessage === null && block === turn.contentBlocks[0]}
        >
          {prose(block.plan)}
          {block.toolCalls.map((call) => (
            <Output key={call.id} call={call} />
          ))}
        </Fold>
      );
    case "agent_message":
      return (
        <Fold holds={holds} icon={Mail} label={`From ${block.sender}`} note={block.body} isLandmark>
          {prose(block.body)}
        </Fold>
      );
    case "hook_event":
      return (
        <Fold
          holds={holds}
          icon={Webhook}
          label="Hooks"
          note={[...new Set(block.events.map((event) => event.eventName))].join(", ")}
        >
          {printed(hookLines(block))}
        </Fold>
      );
    default:
      return (
        <Fold
          holds={holds}
          {...NOTES[block.kind]}
          note={block.kind === "attachment" ? block.path : block.content}
        >
          {printed(block.content)}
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
  const { sessionId, agents } = use(ReadingContext);
  const name = agents.find(({ agentId }) => agentId === agent.agentId)?.name;
  return (
    <Link
      to={{ transcript: refTo(sessionId, { agentId: agent.agentId }) }}
      className="sub-agent"
      onClickCapture={() => change({ turn: `${turn}` }, { replace: true })}
    >
      <Bot />
      <strong className="one-line">Sub-agent: {name ?? agent.name ?? agent.agentId}</strong>
      <Details>
        {agent.type}
        {agent.isBackground && "in the background"}
        {agent.status}
        {agent.toolUseCount && counted(agent.toolUseCount, "tool call")}
        {agent.durationMs && duration(agent.durationMs)}
      </Details>
      {agent.resultText && <span className="report">{plainProse(agent.resultText.slice(0, 400))}</span>}
    </Link>
  );
}
