package logformat

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
)

// clineTools are the tools that a model may call by writing tags in its text.
var clineTools = []string{
	"access_mcp_resource", "act_mode_respond", "apply_patch", "ask_followup_question", "attempt_completion", "browser_action",
	"condense", "execute_command", "focus_chain", "generate_explanation", "list_code_definition_names", "list_files",
	"load_mcp_documentation", "new_rule", "new_task", "plan_mode_respond", "plan_mode_response", "read_file", "replace_in_file",
	"report_bug", "search_files", "summarize_task", "use_mcp_tool", "use_skill", "use_subagents", "web_fetch", "web_search",
	"write_to_file",
}

var (
	clineCallTag      = regexp.MustCompile(`<(` + strings.Join(clineTools, "|") + `)>`)
	clineParameterTag = regexp.MustCompile(`<(\w+)>`)
)

type clineCall struct{ id, tool string }

// hasClineSummary reports whether a reply has a call with which the model hands over a summary of the history.
func hasClineSummary(blocks []block) bool {
	return slices.ContainsFunc(withClineCalls(blocks), func(b block) bool {
		return b.Type == "tool_use" && (b.Name == "summarize_task" || b.Name == "condense")
	})
}

// withClineCalls turns the calls in the text of a reply into blocks without ids. A reply that has such blocks has none in its text.
func withClineCalls(blocks []block) []block {
	if slices.ContainsFunc(blocks, func(b block) bool { return b.Type == "tool_use" }) {
		return blocks
	}
	var split []block
	for _, b := range blocks {
		if b.isText() {
			split = append(split, splitClineText(string(b.Text))...)
		} else {
			split = append(split, b)
		}
	}
	return split
}

// splitClineText splits text into prose and calls. A call that is not closed was never run, and stays prose.
func splitClineText(text string) []block {
	var blocks []block
	for {
		tag := clineCallTag.FindStringSubmatchIndex(text)
		if tag == nil {
			break
		}
		tool := text[tag[2]:tag[3]]
		body, rest, closed := strings.Cut(text[tag[1]:], "</"+tool+">")
		if !closed {
			break
		}
		blocks = append(blocks, textContent(strings.TrimSpace(text[:tag[0]]))...)
		blocks = append(blocks, block{Type: "tool_use", Name: tool, Input: clineInput(body)})
		text = rest
	}
	return append(blocks, textContent(strings.TrimSpace(text))...)
}

// clineInput returns the parameters between the tags of a call, as a JSON object of strings.
func clineInput(body string) jstext.JSON {
	var members []jstext.Member
	for {
		tag := clineParameterTag.FindStringSubmatchIndex(body)
		if tag == nil {
			break
		}
		name := body[tag[2]:tag[3]]
		closing := "</" + name + ">"
		value, rest, _ := strings.Cut(body[tag[1]:], closing)
		if name == "content" && strings.Contains(rest, closing) {
			// The text of a file may hold the closing tag itself.
			last := strings.LastIndex(body, closing)
			value, rest = body[tag[1]:last], body[last+len(closing):]
		}
		members = append(members, jstext.Member{Key: name, Value: jstext.Quote(strings.TrimSpace(value))})
		body = rest
	}
	return jstext.JSON(jstext.Object(members...))
}
