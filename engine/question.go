package engine

import (
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// Session names a conversation by its first call, which is the same at every cut of it.
func Session(messages []transcript.Message, first transcript.Call) string {
	return first.Use.ID + jstext.First(messages[0].Text, 40)
}

// Subject describes a call whose result has so many chars, for one of its two questions.
func Subject(call transcript.Call, chars int, wholeResult bool) jev.Subject {
	return jev.Subject{
		CallID: call.Use.ID, Tool: call.Use.Tool, ResultChars: chars, Failed: call.Result.Status == transcript.Failed, WholeResult: wholeResult,
	}
}

func (o *AskOptions) asksOnce() bool { return o.Variant == Plus && o.DrawerDir != "" }

// asking returns the key of one of the strings that differ with the questions asked.
func (o *AskOptions) asking(key string) string {
	switch {
	case o.asksOnce():
		return "oneQuestion." + key
	case o.Variant.HasPreviews():
		return "twoQuestion." + key
	}
	return key
}

func (o *AskOptions) newCall(call transcript.Call, number int) Call {
	c := Call{Call: call, Name: "t" + strconv.Itoa(number), Chars: jstext.Len(call.Result.Text)}
	c.Small = !c.Pinned && float64(c.Chars) < o.MinDropChars
	c.Asked = !c.Pinned && !c.Small && (o.Variant != Plus || !strings.HasPrefix(call.Result.Text, o.Wording.Fill("labelPrefix")))
	return c
}

// questions asks whether to keep the call, unless the variant does not, and then whether to keep its whole result.
func (p *Plan) questions(call *Call) []jev.Question {
	o, preview := &p.options, p.options.preview(call)
	p.PreviewBytes += len(preview)
	ask := func(about string, wholeResult bool) jev.Question {
		instructions := o.Wording.Fill(o.asking("questions."+about+".instructions"),
			"id", call.Name, "tool", call.Use.Tool, "chars", strconv.Itoa(call.Chars), "preview", preview)
		return jev.Question{Key: about + "_" + call.Name, Instructions: instructions, About: Subject(call.Call, call.Chars, wholeResult)}
	}
	result := ask("result", true)
	if !o.asksOnce() {
		return []jev.Question{ask("call", false), result}
	}
	criterion := func(answer string) jev.Criterion {
		return jev.Criterion{Answer: answer, Meaning: o.Wording.Fill(o.asking("questions.result.criteria." + answer))}
	}
	result.Raw = jev.RawQuestion("noul", result.Instructions, criterion("true"), criterion("false"))
	return []jev.Question{result}
}

func (o *AskOptions) preview(call *Call) string {
	size, text := o.PreviewChars, call.Result.Text
	switch head := int(float64(size) * 0.7); {
	case !o.Variant.HasPreviews() || size == 0 && o.Variant == Plus2Q:
		return ""
	case size == 0 && call.Chars > abridgeSaving:
		// In JavaScript the last 0 characters of a string are all of it.
		return o.Wording.Fill("abridged", "head", "", "omitted", strconv.Itoa(call.Chars), "tail", text)
	default:
		short, _ := o.Wording.abridge(text, head, size-head)
		return short
	}
}
