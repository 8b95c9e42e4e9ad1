package prune

import (
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// Session names a conversation by its first call, which is the same at every cut of it.
func Session(messages []transcript.Message, first transcript.Call) string {
	return first.Use.ID + jstext.First(messages[0].Text, 40)
}

// Subject describes a call for one of its two questions. chars is the length of its result.
func Subject(call transcript.Call, chars int, wholeResult bool) jev.Subject {
	return jev.Subject{
		CallID: call.Use.ID, Tool: call.Use.Tool, ResultChars: chars, Failed: call.Result.Status == transcript.Failed, WholeResult: wholeResult,
	}
}

func asksOnce(o *engine.AskOptions) bool { return o.Variant == engine.Plus && o.DrawerDir != "" }

// wordingKey returns the key of a string for which the variants with previews have wording of their own.
func wordingKey(o *engine.AskOptions, key string) string {
	switch {
	case asksOnce(o):
		return "oneQuestion." + key
	case o.Variant.HasPreviews():
		return "twoQuestion." + key
	}
	return key
}

func newCall(o *engine.AskOptions, call transcript.Call, number int) Call {
	c := Call{Call: call, Name: "t" + strconv.Itoa(number), Chars: jstext.Len(call.Result.Text)}
	c.Small = !c.Pinned && float64(c.Chars) < o.MinDropChars
	inDrawer := o.Variant == engine.Plus && strings.HasPrefix(call.Result.Text, o.Wording.Fill("labelPrefix"))
	c.Asked = !c.Pinned && !c.Small && !inDrawer
	return c
}

// questions asks whether to keep the call, unless the variant does not, and then whether to keep its whole result.
func (p *Plan) questions(call *Call) []jev.Question {
	o := &p.options
	preview := preview(o, call)
	p.PreviewBytes += len(preview)
	ask := func(about string, wholeResult bool) jev.Question {
		instructions := o.Wording.Fill(wordingKey(o, "questions."+about+".instructions"),
			"id", call.Name, "tool", call.Use.Tool, "chars", strconv.Itoa(call.Chars), "preview", preview)
		return jev.Question{Key: about + "_" + call.Name, Instructions: instructions, About: Subject(call.Call, call.Chars, wholeResult)}
	}
	result := ask("result", true)
	if !asksOnce(o) {
		return []jev.Question{ask("call", false), result}
	}
	criterion := func(answer string) jevjson.Criterion {
		return jevjson.Criterion{Answer: answer, Meaning: o.Wording.Fill(wordingKey(o, "questions.result.criteria."+answer))}
	}
	result.Raw = jevjson.RawQuestion("noul", result.Instructions, criterion("true"), criterion("false"))
	return []jev.Question{result}
}

func preview(o *engine.AskOptions, call *Call) string {
	size := o.PreviewChars
	switch {
	case !o.Variant.HasPreviews() || size == 0 && o.Variant == engine.Plus2Q:
		return ""
	case size == 0 && call.Chars > abridgeSaving:
		// In JavaScript the last 0 characters of a string are all of it.
		return o.Wording.Fill("abridged", "head", "", "omitted", strconv.Itoa(call.Chars), "tail", call.Result.Text)
	}
	head := int(float64(size) * 0.7)
	short, _ := abridge(o.Wording, call.Result.Text, head, size-head)
	return short
}
