package chat

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// accept returns a copy of a reply without the model's reasoning, or says why the reply is of no use.
// sentTokens is the size of the prompt as it was sent, by o200k, or 0 if that is unknown.
func accept(prompt Prompt, sentTokens int, reply *Reply) (*Reply, error) {
	// Another tokenizer may need up to a third fewer tokens than o200k.
	if reply.InputTokens > 0 && 3*reply.InputTokens < 2*sentTokens {
		return nil, tooLong(fmt.Errorf("the server counted %d tokens in a prompt of about %d, so it cut the prompt short; "+
			"give the model a larger context", reply.InputTokens, sentTokens))
	}
	answer := *reply
	for _, tag := range reasoningTags {
		answer.Text = tag.strip(answer.Text, prompt.Text)
	}
	if answer.Text != reply.Text {
		answer.Text = strings.TrimSpace(answer.Text)
	}
	if strings.TrimSpace(reply.Text) == "" {
		return nil, errors.New("its reply is empty")
	}
	if strings.TrimSpace(answer.Text) == "" {
		return nil, errors.New("its reply has reasoning and no answer")
	}
	if err := prompt.Check(answer.Text); err != nil {
		return nil, err
	}
	return &answer, nil
}

// A reasoningTag is one in which models wrap what they think before they answer.
type reasoningTag struct {
	open, close string
	// block matches from an opening tag to its closing one, or else to the end.
	block *regexp.Regexp
}

var reasoningTags = []reasoningTag{newReasoningTag("think"), newReasoningTag("thinking")}

func newReasoningTag(name string) reasoningTag {
	tag := reasoningTag{open: "<" + name + ">", close: "</" + name + ">"}
	tag.block = regexp.MustCompile(`(?s)` + tag.open + `.*?(` + tag.close + `|$)`)
	return tag
}

// strip removes the reasoning from a reply. If the prompt has the tag too, the
// answer may quote it, and so only reasoning at the start of the reply is removed.
func (t reasoningTag) strip(reply, prompt string) string {
	mayQuote := strings.Contains(prompt, t.open) || strings.Contains(prompt, t.close)
	// Some servers put the opening tag into the prompt's template, so that the reply has only the closing one.
	if !mayQuote {
		reply = t.block.ReplaceAllString(reply, "")
		if end := strings.LastIndex(reply, t.close); end >= 0 {
			return reply[end+len(t.close):]
		}
		return reply
	}
	before, after, closed := strings.Cut(reply, t.close)
	opensReply := strings.HasPrefix(strings.TrimSpace(reply), t.open)
	endsLine := after == "" || after[0] == '\n' || after[0] == '\r'
	if opensReply || closed && endsLine && !strings.Contains(before, t.open) {
		return after
	}
	return reply
}
