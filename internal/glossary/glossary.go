// Package glossary has the terms that reports use, each with its meaning. HTML pages and docs/glossary.md show them.
package glossary

// A Term is a word or a name, with its meaning in one sentence.
type Term struct {
	Name    string
	Meaning string
	// Forms are other ways in which reports write the term. A plural in -s needs none.
	Forms []string
	// IsEverydayWord marks the name of a strategy or a column that means something else in a sentence, as "plus" does.
	IsEverydayWord bool
}

// Words are the terms of the method, in alphabetical order.
var Words = []Term{
	{Name: "answers", IsEverydayWord: true, Meaning: "The column that names a strategy's asker, or has a dash if it needs none."},
	{Name: "asker", Meaning: "Whatever answers a plugin's questions: Jev, a recording of Jev, or a stand-in that needs no key."},
	{Name: "at risk", Forms: []string{"at-risk"}, Meaning: "A fact is at risk if it is nowhere in the floor, so pruning can lose it."},
	{Name: "AUC", Meaning: "How often a needed call scores higher than an unneeded one, where 0.5 is chance and 1 is perfect."},
	{Name: "blind", Meaning: "A blind case is a moment that jevbench picked, at which the agent did not really compact."},
	{Name: "boundary", Meaning: "A boundary case is a compaction that really happened."},
	{Name: "Brier", Meaning: "The mean squared error of scores that are read as probabilities, where 0 is perfect."},
	{Name: "budget", Meaning: "The share of the tokens outside the floor that a strategy may keep."},
	{Name: "call", Meaning: "One use of a tool by the agent, such as reading a file, together with its result."},
	{Name: "carried", Meaning: "A fact is carried if the agent used it without first reading it again."},
	{Name: "case", Meaning: "One moment in a transcript at which every strategy is asked to compact."},
	{Name: "compaction", Meaning: "Shrinking an agent's conversation so that it fits in the model's context again."},
	{Name: "drawer", Meaning: "Files in which a strategy stores what it removed, where the agent could look it up."},
	{Name: "ECE", Meaning: "The mean gap between a score and the share of calls with that score that were needed."},
	{Name: "fact", Meaning: "A file name, identifier, number or line from the past that the agent went on to use."},
	{Name: "floor", Meaning: "What is left when every call that is not pinned is deleted: the prose and the pinned calls."},
	{Name: "free rule", Meaning: "A simple strategy that needs no model, such as keeping the newest calls."},
	{Name: "frontier", Meaning: "How much each strategy recalls as its budget grows."},
	{Name: "hindsight", Meaning: "Hindsight facts are found by looking at what the agent did after the case."},
	{Name: "host", Meaning: "The agent's own program, such as Claude Code or Codex."},
	{
		Name: "interval", Forms: []string{"[95% CI]"},
		Meaning: "The range that probably holds the true figure, written as [47, 56]; a difference whose range includes 0 may be chance.",
	},
	{Name: "Jev", Meaning: "A model that answers yes/no questions, which some plugins ask whether each old call is still needed."},
	{Name: "oracle", Meaning: "A strategy or asker that is shown the future, so it marks a ceiling and nobody can install it."},
	{Name: "p50", Forms: []string{"p5", "p95"}, Meaning: "Half of the values are below p50, 5% are below p5, and 95% are below p95."},
	{Name: "past", Meaning: "The conversation that the agent had in its context at a case, which is all that a strategy is given."},
	{Name: "pinned", Meaning: "The first message and the last six are pinned, which means that pruning should leave them alone."},
	{Name: "planted", Meaning: "Planted facts are values that jevbench put in its made-up transcripts, to ask for later."},
	{
		Name: "pruning", Forms: []string{"pruner"},
		Meaning: "Compacting by deleting or shortening old calls and keeping the rest word for word, with no summary.",
	},
	{Name: "recall", Meaning: "The share of facts that are still there, word for word, after compacting."},
	{Name: "reduction", Meaning: "The share of the past that a strategy removes."},
	{Name: "risk flag", Meaning: "A pattern in a compacted conversation that could mislead the agent, such as an edit that has vanished."},
	{Name: "serious risks", Meaning: "The share of outputs that have a risk flag of high severity."},
	{Name: "session", Meaning: "A transcript together with those of its subagents, which counts once in every average."},
	{Name: "simulated", Forms: []string{"sim"}, Meaning: "Jev was not asked: a stand-in made up scores in the range that Jev gave in published sessions."},
	{Name: "strategy", Forms: []string{"strategies"}, Meaning: "One way to compact."},
	{Name: "summary's recall", Meaning: "The recall of the agent's own summary, once its newest calls fill it up to the size of that row."},
	{
		Name: "token", Forms: []string{"o200k"},
		Meaning: "The unit in which models measure text, about four characters, which jevbench counts with OpenAI's o200k tokenizer.",
	},
	{Name: "transcript", Meaning: "The log of one conversation with an agent."},
	{Name: "worst", IsEverydayWord: true, Meaning: "The column that has the poorest single result, where the others have averages."},
}

// Strategies are the names that --strategy takes, in alphabetical order. The oracle is among [Words].
var Strategies = []Term{
	{Name: "block-oracle", Meaning: "An oracle that keeps the passages that will be needed, and so a ceiling for foresight."},
	{Name: "clear-tool-uses", Meaning: "Anthropic's rule, which clears all but the last three results once the past is large."},
	{Name: "drop-all", Meaning: "Deletes every call that is not pinned."},
	{Name: "exec", IsEverydayWord: true, Meaning: "Keeps whatever a program of your own returns."},
	{Name: "fast-jev", Meaning: "The fast-jev-compaction plugin, which asks Jev about each old call and then keeps, shortens or deletes it."},
	{Name: "foresight", Meaning: "jevbench's own strategy, in which a small local model picks the passages that are likely to be needed."},
	{Name: "head-tail", Meaning: "A free rule that keeps the start and the end of each call."},
	{Name: "host-summary", Meaning: "What the host really kept when it compacted: its summary, and anything that it kept beside it."},
	{Name: "inputs-first", Meaning: "A free rule that keeps the newest calls' inputs first, and then the newest results that fit."},
	{Name: "mask", IsEverydayWord: true, Meaning: "SWE-agent's rule, which keeps every call's input but only the last five results."},
	{Name: "none", IsEverydayWord: true, Meaning: "Keeps everything."},
	{Name: "opencode", IsEverydayWord: true, Meaning: "The opencode-jev-compaction plugin, which is fast-jev for the OpenCode agent."},
	{Name: "opencode-prune", Meaning: "OpenCode's own rule, which clears the oldest results if that frees enough room."},
	{Name: "plus", IsEverydayWord: true, Meaning: "The jev-compaction-plus plugin, which keeps every call and moves large results that Jev rejects to a drawer."},
	{Name: "plus-2q", Meaning: "A copy of plus that asks Jev two questions about each call, where plus asks one."},
	{Name: "random", IsEverydayWord: true, Meaning: "A free rule that keeps calls picked at random."},
	{Name: "recency", Meaning: "A free rule that keeps the newest calls that fit."},
	{Name: "recent-only", Meaning: "The newest calls at the size of summary+recent, which shows what the summary itself adds."},
	{Name: "summary", IsEverydayWord: true, Meaning: "A summary written by a model that you name."},
	{Name: "summary+foresight", Meaning: "The summary, followed by excerpts that foresight picks."},
	{Name: "summary+recent", Meaning: "The summary, topped up with the newest calls to the size of the strategy that it is compared with."},
}
