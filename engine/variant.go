package engine

import "maps"

// A Variant is one of the plugins that share the engine.
type Variant string

// The variants.
const (
	// FastJev is fast-jev-compaction.
	FastJev Variant = "fast-jev"
	// Plus is jev-compaction-plus: it shows Jev a preview of each result, leaves
	// small ones alone, and moves the others to files in place of deleting them.
	Plus Variant = "plus"
	// Plus2Q is the copy of it that always asks both questions.
	Plus2Q Variant = "plus-2q"
	// OpenCode is opencode-jev-compaction, whose host takes only a string, so its output is rendered as one text.
	OpenCode Variant = "opencode"
)

// Variants lists them.
var Variants = []Variant{FastJev, Plus, Plus2Q, OpenCode}

// HasPreviews reports whether the variant is one of the two of jev-compaction-plus.
func (v Variant) HasPreviews() bool { return v == Plus || v == Plus2Q }

// Options returns the variant's defaults, with this project's wording.
func (v Variant) Options() Options {
	o := DefaultOptions()
	o.Variant = v
	if v.HasPreviews() {
		o.Wording = plusWording
		o.MaxStateTokens = 14_000
		o.PreviewChars = 600
		o.MinDropChars = 1500
		o.DrawerDir = ".jev-drawer"
		// The plugins name the folder after the time, and Plus adds a random suffix. Only the length affects the results.
		o.DrawerFolder = "2026-01-01T00-00-00-000Z"
	}
	if v == Plus {
		o.DrawerFolder += "-00000000"
		o.MinReductionRatio = 0.1
	}
	if v == OpenCode {
		o.Wording = openCodeWording
	}
	return o
}

func extend(strings map[string]string) *Wording {
	all := maps.Clone(defaultWording.strings)
	maps.Copy(all, strings)
	return NewWording(all)
}

const plusSituation = "An AI programmer has run out of room, so its transcript must shrink. `history` lists what has happened, in order; " +
	"a brief `result` line stands in for what each tool returned, and lengthy messages can be shortened. "

var plusWording = extend(map[string]string{
	"twoQuestion.context": plusSituation + "Every question concerns a single tool call, or all of its output, and shows how that output " +
		"begins and ends. Retain an output if a value, id, setting, error or piece of code in it may be wanted again. " +
		"The rest goes to files that the programmer can open.",
	"twoQuestion.questions.call.instructions": defaultWording.strings["questions.call.instructions"],
	"twoQuestion.questions.result.instructions": "Keep everything that tool call {id} ({tool}, {chars} chars) returned, word for word: " +
		"the programmer might have further use for it. It begins and ends:\n\"\"\"\n{preview}\n\"\"\"",

	"oneQuestion.context": plusSituation + "Every question shows how one output begins and ends. Weigh all work that is open or set aside, " +
		"and not just `goal`, which is only what the user said last. An output that leaves can be opened again from a file, so a " +
		"chance of later use is no reason to retain it: decide whether its exact text is wanted at hand right now.",
	"oneQuestion.questions.result.instructions": "To carry on correctly, must the programmer have at hand, word for word, all that tool call " +
		"{id} ({tool}, {chars} chars) returned, although a file will hold it? It begins and ends:\n\"\"\"\n{preview}\n\"\"\"",
	"oneQuestion.questions.result.criteria.true":  "A coming step or an open question turns on its exact text, and the messages around it do not repeat enough.",
	"oneQuestion.questions.result.criteria.false": "It is out of date, repeated or already told in the messages, or at most of later use, when it can be opened.",

	"resultNote":  "{status}, {chars} chars (see its question)",
	"label":       "[compaction filed this output of {chars} chars as {path}; open that file to see it again]",
	"labelPrefix": "[compaction filed this output ",
	"drawerFile":  "{tool} {input}\n\n{text}",
	"indexHeader": "# Outputs that compaction filed\n\n",
	"indexLine":   "- {path}: {tool} {input}\n",
	"gitignore":   "*\n",
})

var openCodeWording = extend(map[string]string{
	"header": "[This is the transcript itself, with parts that Jev chose taken out, and no summary.] Messages: {messagesAfter} of {messagesBefore}. " +
		"Calls: {callsDropped} deleted, {resultsDropped} cut, {kept} whole, {pinned} pinned. Jev saw about {stateTokens} tokens ({stateStage}); " +
		"requests: {requests}. To see a missing output, run its tool again.",
	"labels.user":      "User",
	"labels.assistant": "Assistant",
	"textLine":         "{label}: {text}",
	"callLine":         "{label} calls {tool}({input}) [id={toolUseId}]",
	"mirrorLine":       "  which returned: {text}",
	"resultLine":       "{label} is given [id={toolUseId}]: {text}",
	"errorResultLine":  "{label} is given an error [id={toolUseId}]: {text}",
	"decisionsTitle":   "What Jev chose:",
	"decisionLine":     "- {id} {tool}: {action} ({reason}, keepCall={keepCall}, keepResult={keepResult})",
})
