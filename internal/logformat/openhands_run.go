package logformat

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// openHandsMetrics is where the SDK has the sizes of requests, which its events lack.
type openHandsMetrics struct {
	Usages []openHandsUsage `json:"token_usages"`
}

type openHandsUsage struct {
	Response     string `json:"response_id"`
	Model        string `json:"model"`
	PromptTokens int    `json:"prompt_tokens"`
}

// An openHandsRun reads the events of one conversation.
type openHandsRun struct {
	*session
	events []*openHandsEvent
	// usages is keyed by the id of a response.
	usages map[string]openHandsUsage
	// view has the events that the model is shown.
	view []*openHandsEvent
	// response is the id of the latest response.
	response string
}

func newOpenHandsRun(s *session) *openHandsRun {
	return &openHandsRun{session: s, usages: map[string]openHandsUsage{}}
}

// note holds an event until all are known, since a later one may abandon its branch.
func (r *openHandsRun) note(e *openHandsEvent, line int) {
	e.line = line
	r.events = append(r.events, e)
}

func (r *openHandsRun) noteUsage(metrics *openHandsMetrics) {
	for _, usage := range metrics.Usages {
		if usage.Response != "" {
			r.usages[usage.Response] = usage
		}
	}
}

// play adds the events of the branch on which the conversation ended.
func (r *openHandsRun) play() {
	links := make([]treeLink, len(r.events))
	leaf := -1
	for i, e := range r.events {
		links[i] = e.link()
		// A server may write these at any time, under any parent.
		if e.Kind != "ConversationStateUpdateEvent" && e.Kind != "ConversationErrorEvent" {
			leaf = i
		}
	}
	for i, place := range branchTo(leaf, links) {
		e := r.events[i]
		r.line = e.line
		if place.onBranch && place.lacksParent {
			r.doubt(missingParent)
		}
		switch {
		case !place.onBranch:
			r.passOver(e)
		case e.Kind == "Condensation":
			r.condense(e, &e.condensation)
		case e.Action == `"condensation"`:
			r.condense(e, &e.Args.condensation)
		case r.show(e):
			r.view = append(r.view, e)
		}
	}
}

// passOver counts an event of an abandoned branch.
func (r *openHandsRun) passOver(e *openHandsEvent) {
	if e.Kind == "MessageEvent" || e.CallID != "" {
		r.file.LeftOut[Abandoned]++
		r.passRewound(r.usages[e.Response].PromptTokens)
	}
}

// condense applies the condensation of an event. Its summary joins the view as an event of its own.
func (r *openHandsRun) condense(e *openHandsEvent, c *condensation) {
	r.compact(transcript.Compaction{TokensBefore: r.lastPromptTokens()}, func() {
		r.forget(c)
		r.file.kept.records += len(r.view)
		if c.Offset != nil {
			summary := &openHandsEvent{ID: jstext.JSON(strings.TrimSuffix(string(e.ID), `"`) + `-summary"`), line: e.line}
			summary.Kind = summaryKind
			summary.Summary = c.Summary
			summary.isClassicSummary = e.Kind == ""
			r.view = slices.Insert(r.view, min(max(*c.Offset, 0), len(r.view)), summary)
		}
		r.response = ""
		for _, kept := range r.view {
			r.show(kept)
		}
	})
}

// forget removes events from the view. The SDK keeps an earlier summary unless it is named; in the classic version a new one replaces it.
func (r *openHandsRun) forget(c *condensation) {
	forgotten := map[jstext.JSON]bool{}
	for _, id := range c.Forgotten {
		forgotten[id] = true
	}
	r.view = slices.DeleteFunc(r.view, func(e *openHandsEvent) bool {
		if e.isClassicSummary {
			return c.Offset != nil
		}
		number, err := strconv.Atoi(string(e.ID))
		return forgotten[e.ID] || err == nil && c.From != nil && c.To != nil && *c.From <= number && number <= *c.To
	})
}

// replyTo starts a reply, unless the event is one more call of the same response.
func (r *openHandsRun) replyTo(response string) {
	if response == "" || response != r.response {
		r.reply()
	}
	r.response = response
	r.used(r.usages[response].Model, r.usages[response].PromptTokens)
}
