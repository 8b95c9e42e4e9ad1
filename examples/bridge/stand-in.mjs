// A few lines in the shape of a plugin, to try the bridge with. It asks the two
// questions about every call outside the last six messages, and blanks the results that score low.

/**
 * @param {{toolResults?: {text: string}[]}[]} messages
 * @param {{ask(state: unknown, questions: object): Promise<{answers: Record<string, {noul: number}>}>}} asker
 * @param {{keepThreshold?: number}} options
 */
export async function compact(messages, asker, { keepThreshold = 0.5 }) {
  const old = messages.slice(0, -6).flatMap((message) => message.toolResults ?? []);
  if (old.length === 0) return { messages };
  const questions = Object.fromEntries(
    old.flatMap((_, i) =>
      ["call", "result"].map((part) => [`${part}_t${i + 1}`, { type: "noul", instructions: `Is ${part} ${i + 1} still needed?` }]),
    ),
  );
  const { answers } = await asker.ask({ sizes: old.map((result) => result.text.length) }, questions);
  console.log(`asked about ${old.length} results`);
  old.forEach((result, i) => {
    if (answers[`result_t${i + 1}`].noul < keepThreshold) result.text = "[blanked]";
  });
  return { messages };
}
