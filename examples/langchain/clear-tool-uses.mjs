// LangChain's ClearToolUsesEdit. Use it with messages=openai.
import { ClearToolUsesEdit, countTokensApproximately, FakeToolCallingModel } from "langchain";
import { readSettings, serve } from "../protocol.mjs";
import { fromLangChain, toLangChain } from "./messages.mjs";

// LangChain's own trigger is 100,000 tokens. Here jevbench has already chosen when to compact.
const { keep, trigger, clearToolInputs } = readSettings({ keep: 3, trigger: 1, clearToolInputs: false });
const edit = new ClearToolUsesEdit({ trigger: { tokens: trigger }, keep: { messages: keep }, clearToolInputs });

// The edit never calls its model. It needs one only for a size that is given as a fraction of the window.
const model = new FakeToolCallingModel();

await serve(async (/** @type {import("./messages.mjs").Message[]} */ past) => {
  const messages = past.map(toLangChain);
  await edit.apply({ messages, model, countTokens: countTokensApproximately });
  return messages.map(fromLangChain);
});
