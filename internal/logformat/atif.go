package logformat

import (
	"cmp"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

const atif = "atif"

// An atifStep is one of a trajectory in Harbor's Agent Trajectory Interchange Format.
type atifStep struct {
	Source    string        `json:"source"`
	Model     string        `json:"model_name"`
	Message   content       `json:"message"`
	Reasoning jstext.String `json:"reasoning_content"`
	Calls     []struct {
		ID        string      `json:"tool_call_id"`
		Name      string      `json:"function_name"`
		Arguments jstext.JSON `json:"arguments"`
	} `json:"tool_calls"`
	Observation struct {
		Results []struct {
			CallID  string  `json:"source_call_id"`
			Content content `json:"content"`
		} `json:"results"`
	} `json:"observation"`
	Metrics struct {
		PromptTokens int `json:"prompt_tokens"`
	} `json:"metrics"`
	Extra struct {
		Management struct {
			Type string `json:"type"`
		} `json:"context_management"`
	} `json:"extra"`
}

func isATIF(d *document) bool { return strings.HasPrefix(d.text("schema_version"), "ATIF-") }

func readATIF(d *document, s *session) {
	s.transcript.Session = d.text("session_id")
	model := fieldsOf(d.value("agent"))["model_name"]
	eachElement(d, "steps", s, func(step *atifStep) {
		switch {
		case step.Extra.Management.Type == "compaction":
			s.compact(transcript.Compaction{TokensBefore: s.lastPromptTokens()}, func() {
				for _, result := range step.Observation.Results {
					s.tell(s.textOf(result.Content), transcript.Summary)
				}
			})
		case step.Source == "agent":
			s.reply()
			s.used(cmp.Or(step.Model, model), step.Metrics.PromptTokens)
			s.atifReply(step)
		case step.Source == "user":
			s.tell(s.textOf(step.Message), transcript.Author)
		case step.Source == "system":
			s.leaveOut(systemPrompts)
			for _, result := range step.Observation.Results {
				s.tell(s.textOf(result.Content), transcript.Host)
			}
		default:
			s.unknown(step.Source)
		}
	})
	eachElement(d, "subagent_trajectories", s, func(*struct{}) { s.file.LeftOut["embedded subagents"]++ })
}

// atifReply gives results that name no call to the step's last calls. Any beyond those are the host's text.
func (s *session) atifReply(step *atifStep) {
	s.say(s.textOf(step.Message))
	if step.Reasoning != "" {
		s.leaveOut(thinking)
	}
	for _, call := range step.Calls {
		s.call(call.ID, call.Name, call.Arguments)
	}
	results := step.Observation.Results
	for i, result := range results {
		at := max(len(step.Calls)-len(results), 0) + i
		text := s.textOf(result.Content)
		switch {
		case result.CallID != "":
			s.result(result.CallID, text, transcript.Unstated)
		case at < len(step.Calls):
			s.result(step.Calls[at].ID, text, transcript.Unstated)
		default:
			s.tell(text, transcript.Host)
		}
	}
}
