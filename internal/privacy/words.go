package privacy

import "strings"

// commonWords say nothing of a person, a client or a project. They are in lower case.
var commonWords = func() map[string]bool {
	const (
		files = `answers archive archived artifacts base baseline baselines bench benchmark bin branch build cache calls chat chats
			ci compact config conversation conversations copy corpus data database default dist docs drawer events examples export exports
			first fixture fixtures history index jevbench last latest lib log logs main messages new old out output plugin plugins private
			projects public questions quiz record recorded recording recordings reference results rollout run runs sample samples scores
			scripts second session sessions shard shards src state stdin subagents synth synthetic task tasks test testdata tests tmp
			trajectory transcript transcripts weights wording`
		endings = `cjs csv db gz js json jsonl md mjs py sh toml traj ts txt zst`
		short   = `ai cc ft go id in my no of on pi pr qa rc to vs`
		hosts   = `agent agents anthropic api atif claude cline code codex copilot gemini mini openai opencode openhands swe`
		// These are the words of our own options, and of the commands that the docs show.
		options = `all bash bridge budget bun call cat chars clear deno drop echo exec false fast foresight head host inputs jev keep live marker mask max
			min mode model node none npx oracle persistence plus preserve prune python random ratio recency recent reduction replay safe sim stand
			stub summarise summarize summary tail threshold tokens tool tools true truncate uses`
		models = `coder deepseek fable flash gemma glm gpt grok haiku instruct kimi large lite llama medium mistral nano ollama opus oss
			phi preview pro qwen small sonnet turbo typesafe`
	)
	words := map[string]bool{}
	for word := range strings.FieldsSeq(strings.Join([]string{files, endings, short, hosts, options, models}, " ")) {
		words[word] = true
	}
	return words
}()
