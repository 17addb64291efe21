import type { Part, Question } from "@backtrail/schema";

type Fields = Readonly<Record<string, unknown>>;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown) => (typeof value === "string" ? value : "");

/** The questions in the input of any client's tool for asking the user. */
export function questionsIn(input: Readonly<Record<string, unknown>>): Question[] {
  return listOf(input.questions ?? [input]).flatMap((item) => {
    const { id, question, options, choices }: Fields = Object(item);
    const offered = listOf(options ?? choices).map((option) => {
      const { label, description }: Fields = Object(option);
      return { label: textOf(option) || textOf(label), description: textOf(description), isChosen: false };
    });
    return textOf(question)
      ? { ...(textOf(id) && { id: textOf(id) }), text: textOf(question), options: offered }
      : [];
  });
}

/** The question with the options marked that the answer names. Its first line lists them, and notes may follow. */
export function answeredWith(question: Question, answer: string): Question {
  const [line = ""] = answer.split("\n", 1);
  const labels = question.options.map(({ label }) => label.trim());
  const listed = labels.includes(line)
    ? [line]
    : labels.filter((label) => `, ${line}, `.includes(`, ${label}, `));
  // "Yes, but not yet" is an answer of the user's own, and not the option "Yes".
  const chosen = listed.join(", ").length === line.length ? listed : [];
  const options = question.options.map((option) => ({
    ...option,
    isChosen: chosen.includes(option.label.trim()),
  }));
  return { ...question, options };
}

/** The parts, with each answer that names its question only by an id completed from the call that asked it. */
export function withQuestions<P extends Part>(parts: readonly P[]): P[] {
  return parts.map((part) => {
    if (part.type !== "prompt" || part.question?.text !== "") return part;
    const call = parts.find((each) => each.type === "toolCall" && each.callId === part.callId);
    const asked = call?.type === "toolCall" ? questionsIn(call.input) : [];
    const question = asked.find(({ id }) => id === part.question?.id);
    return question ? { ...part, question: answeredWith(question, part.text) } : part;
  });
}
