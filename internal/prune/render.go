package prune

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// RenderedInputChars is the most that [Result.Render] shows of any tool input, pinned or not.
const RenderedInputChars = 500

// Render returns the text that the [engine.OpenCode] variant gives its host as a summary.
func (r *Result) Render(w *engine.Wording) string {
	s := &r.Stats
	n := strconv.Itoa
	lines := []string{w.Fill("header",
		"messagesAfter", n(s.MessagesAfter), "messagesBefore", n(s.MessagesBefore),
		"callsDropped", n(s.CallsDropped), "resultsDropped", n(s.ResultsDropped), "kept", n(s.Kept), "pinned", n(s.Pinned),
		"stateTokens", n(s.StateTokens), "stateStage", string(s.StateStage), "requests", n(s.Requests),
	), ""}
	for i := range r.Messages {
		lines = appendLines(lines, &r.Messages[i], w)
	}
	lines = append(lines, "", w.Fill("decisionsTitle"))
	for _, d := range r.Decisions {
		lines = append(lines, w.Fill("decisionLine", "id", d.ID, "tool", d.Tool, "action", string(d.Action), "reason", d.Reason,
			"keepCall", fixed2(d.KeepCall), "keepResult", fixed2(d.KeepResult)))
	}
	return strings.Join(lines, "\n")
}

func appendLines(lines []string, m *transcript.Message, w *engine.Wording) []string {
	label := w.Fill("labels." + string(m.Role))
	if m.HasText() {
		lines = append(lines, w.Fill("textLine", "label", label, "text", m.Text))
	}
	for _, use := range m.Uses {
		input := jstext.First(use.Input, RenderedInputChars)
		if input != use.Input {
			input += w.Fill("ellipsis")
		}
		lines = append(lines, w.Fill("callLine", "label", label, "tool", use.Tool, "input", input, "toolUseId", use.ID))
		if use.Mirror != nil && *use.Mirror != "" {
			lines = append(lines, w.Fill("mirrorLine", "text", *use.Mirror))
		}
	}
	for _, result := range m.Results {
		key := "resultLine"
		if result.Status == transcript.Failed {
			key = "errorResultLine"
		}
		lines = append(lines, w.Fill(key, "label", label, "toolUseId", result.ID, "text", result.Text))
	}
	return lines
}

// fixed2 is JavaScript's toFixed(2), which rounds an exact half away from zero. x must be finite.
func fixed2(x float64) string { return new(big.Rat).SetFloat64(x).FloatString(2) }
