package adviser

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A Snapshot is what the plugin makes of a conversation.
type Snapshot struct {
	messages []transcript.Message
	// state is the JSON that the plugin sends.
	state string
	// tokens is a quarter of the characters, mirrors included.
	tokens int
	// lastWords is the last thing that each side said, as a JSON list.
	lastWords string
}

// Fingerprint is the same for checkpoints at which nothing new has been said.
func (s *Snapshot) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(s.lastWords)))
}

type (
	state struct {
		UserConstraints []said          `json:"userConstraints"`
		Recent          []said          `json:"recent"`
		PreviousSummary jstext.String   `json:"previousSummary"`
		SavedArtifacts  []jstext.String `json:"savedArtifacts"`
		Coverage        coverage        `json:"coverage"`
		Compaction      struct {
			Description jstext.String `json:"description"`
		} `json:"compaction"`
	}
	said struct {
		Role  transcript.Role `json:"role"`
		Text  jstext.String   `json:"text"`
		Tools []toolExcerpt   `json:"tools,omitempty"`
	}
	toolExcerpt struct {
		Tool    jstext.String `json:"tool"`
		Error   bool          `json:"error"`
		Excerpt jstext.String `json:"excerpt"`
	}
	coverage struct {
		OmittedUserMessages    int  `json:"omittedUserMessages"`
		OlderMessagesOmitted   int  `json:"olderMessagesOmitted"`
		RecentTextTruncated    bool `json:"recentTextTruncated"`
		HasImages              bool `json:"hasImages"`
		Redacted               bool `json:"redacted"`
		TranscriptLimitReached bool `json:"transcriptLimitReached"`
	}
)

const recentMessages = 64

// A snapshotter fills a state, newest first, from two budgets of bytes.
type snapshotter struct {
	*Adviser
	state
	userBudget, tailBudget int
	hasSummary             bool
}

// Snapshot returns what the plugin makes of messages. It reads tool results only from mirrors; see [WithMirrors].
func (a *Adviser) Snapshot(messages []transcript.Message) *Snapshot {
	s := &snapshotter{Adviser: a, userBudget: 8000, tailBudget: 14_000}
	chars := transcript.Chars(messages)
	older := max(len(messages)-recentMessages, 0)
	for i, m := range slices.Backward(messages) {
		switch {
		case m.Role == transcript.User:
			s.addUser(&m)
		case i >= older:
			s.addAssistant(&m)
		default:
			s.clean(m.Text) // The plugin reports a secret even in a message that it leaves out.
		}
		for _, use := range m.Uses {
			if use.Mirror != nil {
				chars += jstext.Len(*use.Mirror)
			}
		}
	}
	slices.Reverse(s.UserConstraints)
	slices.Reverse(s.Recent)
	s.addArtifacts(messages)
	s.Coverage.OlderMessagesOmitted = older
	s.Coverage.TranscriptLimitReached = len(messages) >= 4096
	s.Compaction.Description = jstext.String(a.Wording.Fill("compactionDescription"))
	text, _ := json.Marshal(&s.state, transcript.JSONOptions) // Strings, numbers and flags always marshal.
	lastWords := "[" + lastText(s.UserConstraints) + "," + lastText(s.Recent) + "]"
	return &Snapshot{messages: messages, state: string(text), tokens: (chars + 3) / 4, lastWords: lastWords}
}

func lastText(list []said) string {
	if len(list) == 0 {
		return `""`
	}
	return jstext.Quote(string(list[len(list)-1].Text))
}

func (s *snapshotter) clean(text string) string {
	redacted := s.redact(text)
	s.Coverage.Redacted = s.Coverage.Redacted || redacted != text
	return redacted
}

func (s *snapshotter) addUser(m *transcript.Message) {
	// Other hosts open a summary in other words.
	if m.Origin == transcript.Summary || strings.HasPrefix(m.Text, s.Wording.Fill("summaryPrefix")) {
		if !s.hasSummary {
			s.PreviousSummary = jstext.String(clip(s.clean(m.Text), 1500))
			s.hasSummary = true
		}
		return
	}
	if !m.HasText() {
		return
	}
	text := s.clean(m.Text)
	if len(text) > s.userBudget {
		s.Coverage.OmittedUserMessages++
	}
	text = clip(text, s.userBudget)
	if text != "" {
		s.UserConstraints = append(s.UserConstraints, said{Role: transcript.User, Text: jstext.String(text)})
		s.userBudget -= len(text)
	}
}

// spend cuts text to most bytes, or to what is left of the tail budget, and charges the budget for it.
func (s *snapshotter) spend(text string, most int, cut func(string, int) string) jstext.String {
	limit := min(s.tailBudget, most)
	s.Coverage.RecentTextTruncated = s.Coverage.RecentTextTruncated || len(text) > limit
	text = cut(text, limit)
	s.tailBudget = max(s.tailBudget-len(text), 0)
	return jstext.String(text)
}

func (s *snapshotter) addAssistant(m *transcript.Message) {
	entry := said{Role: transcript.Assistant, Text: s.spend(s.clean(m.Text), 8000, clip)}
	for _, use := range m.Uses {
		tool := toolExcerpt{Tool: jstext.String(use.Tool), Error: use.Status == transcript.Failed}
		if sensitivePath.MatchString(pathOf(&use)) {
			tool.Excerpt = jstext.String(s.Wording.Fill("sensitiveExcerpt"))
			s.Coverage.Redacted = true
			s.tailBudget = max(s.tailBudget-len(tool.Excerpt), 0)
		} else if use.Mirror != nil {
			tool.Excerpt = s.spend(s.clean(*use.Mirror), 512, s.clipMiddle)
		}
		entry.Tools = append(entry.Tools, tool)
	}
	s.Recent = append(s.Recent, entry)
}

// addArtifacts lists the files that were written last.
func (s *snapshotter) addArtifacts(messages []transcript.Message) {
	const most = 8
	var paths []string
	for i := len(messages) - 1; i >= 0 && len(paths) < most; i-- {
		for _, use := range slices.Backward(messages[i].Uses) {
			if !slices.Contains([]string{"Write", "Edit", "MultiEdit", "NotebookEdit"}, use.Tool) || use.Status == transcript.Failed {
				continue
			}
			if path := pathOf(&use); path != "" && !sensitivePath.MatchString(path) && !slices.Contains(paths, path) && len(paths) < most {
				paths = append(paths, path)
			}
		}
	}
	for _, path := range slices.Backward(paths) {
		s.SavedArtifacts = append(s.SavedArtifacts, jstext.String(clip(s.redact(path), 256)))
	}
}

var sensitivePath = regexp.MustCompile(`(?i)(^|[/\\])(\.env(\.[^/\\]*)?|auth\.json|id_rsa|id_ed25519|[^/\\]*\.(pem|key))$`)

// pathOf returns the first path in a tool's input that is not null, or "" if that is no string.
func pathOf(use *transcript.ToolUse) string {
	members := jstext.Members(use.Input)
	for _, key := range []string{"file_path", "notebook_path", "path"} {
		at := slices.IndexFunc(members, func(m jstext.Member) bool { return m.Key == key && m.Value != "null" })
		if at < 0 {
			continue
		}
		if members[at].Value[0] != '"' {
			return ""
		}
		return jstext.Unquote([]byte(members[at].Value))
	}
	return ""
}
