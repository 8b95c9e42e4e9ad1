package logformat_test

import (
	"cmp"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/transcript"
)

func TestCountsAgreeWithTheManifest(t *testing.T) {
	var manifest struct {
		Files []struct {
			File           string `json:"file"`
			Format         string `json:"format"`
			ToolCalls      int    `json:"tool_calls"`
			SidechainCalls int    `json:"sidechain_tool_calls"`
			Unanswered     int    `json:"calls_without_result"`
			Chars          struct {
				Results int `json:"tool_result"`
			} `json:"chars"`
			Compactions []struct {
				TokensBefore int `json:"tokens_before"`
				NextPrompt   int `json:"next_prompt_tokens"`
			} `json:"compactions"`
		} `json:"files"`
	}
	require.NoError(t, json.Unmarshal(reference.Read(t, "corpus/manifest.json"), &manifest))
	require.Len(t, manifest.Files, 63)
	for _, want := range manifest.Files {
		file := read(t, string(reference.Read(t, "corpus/"+want.File)))
		assert.Zero(t, file.BadLines, want.File)
		assert.Equal(t, want.Format, file.Format)
		for kind := range file.LeftOut {
			assert.NotContains(t, kind, logformat.UnknownPrefix, want.File)
		}
		// Two rules differ. The manifest counts the calls of Pi's aborted replies, which the model is not sent again.
		want.ToolCalls -= file.LeftOut[logformat.UnsentCalls]
		want.Unanswered -= file.LeftOut[logformat.UnsentCalls]
		// It also counts the calls of subagents that are logged inside their parent's file, and the parent never saw those.
		if want.SidechainCalls < want.ToolCalls {
			assert.Equal(t, want.SidechainCalls, file.LeftOut["subagent calls"], want.File)
			want.ToolCalls -= want.SidechainCalls
		}
		var whole transcript.Transcript
		for _, session := range file.Sessions() {
			whole.Stretches = append(whole.Stretches, session.Stretches...)
		}
		assert.Equal(t, want.ToolCalls, whole.ToolCalls(), want.File)
		require.Equal(t, len(want.Compactions), whole.Compactions(), want.File)

		paired, resultChars := 0, 0
		for _, stretch := range whole.Stretches {
			paired += len(transcript.Calls(stretch.Messages[stretch.Inherited():], 0))
			for piece := range transcript.Pieces(stretch.Messages[stretch.Inherited():]) {
				if piece.Part == transcript.Output {
					resultChars += utf8.RuneCountInString(piece.Text)
				}
				// Pi sends this result for a call whose own is not in the log.
				if want.Format == "pi" && piece.Part == transcript.Output && piece.Text == "No result provided" {
					want.Unanswered--
				}
			}
			if opening := stretch.Opening; opening != nil {
				// The manifest leaves out what a host gives only as the usage of a reply.
				recorded := want.Compactions[0]
				assert.Equal(t, cmp.Or(recorded.TokensBefore, opening.TokensBefore), opening.TokensBefore, want.File)
				assert.Equal(t, cmp.Or(recorded.NextPrompt, opening.NextPromptTokens), opening.NextPromptTokens, want.File)
				want.Compactions = want.Compactions[1:]
			}
		}
		assert.Equal(t, want.ToolCalls-want.Unanswered, paired, want.File)
		// We join blocks with a line break. A result without a call is the host's text.
		if want.ToolCalls > 0 && file.LeftOut["subagent calls"] == 0 {
			assert.InEpsilon(t, want.Chars.Results, resultChars, 0.002, want.File)
		}
	}
}
