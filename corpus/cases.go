package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// CaseKind says how the moment of a case was chosen.
type CaseKind string

const (
	// Boundary is a compaction that really happened.
	Boundary CaseKind = "boundary"
	// Blind is a cut between two replies, made without regard to what follows.
	Blind CaseKind = "blind"
	// End is a whole stretch, with no future.
	End CaseKind = "end"
)

// CaseKinds lists the kinds in the order that reports use.
var CaseKinds = []CaseKind{Boundary, Blind, End}

// A Case is one moment at which a transcript is compacted.
type Case struct {
	Kind CaseKind
	// Format is that of the transcript.
	Format string
	// Stretch is the index of the stretch that Past is the start of.
	Stretch int
	// At is the number of that stretch's messages before the cut. Past has as many, unless the host edited its history.
	At int
	// Past is the context at that moment, and Future what came after it.
	Past, Future []transcript.Message
	// Planted lists the planted facts that lie in Past.
	Planted []transcript.Planted
	// Compaction is what the host recorded at a boundary, and Host what it kept.
	// Host is nil if the log has no summary.
	Compaction *transcript.Compaction
	Host       []transcript.Message
	// At a checkpoint, HostTokens is the size of the latest request, or 0, and AfterCompaction says how its stretch began.
	HostTokens      int
	AfterCompaction bool
	// Doubt is set if the log shows that Past or Host is not what the model saw. Such a case must not be scored.
	// Future ends where a doubt begins.
	Doubt *transcript.Doubt
}

// CaseOptions chooses the cases of a transcript.
type CaseOptions struct {
	// Kinds lists the kinds wanted. If it is empty, there are boundary and blind
	// cases, and an end case for each stretch that has neither.
	Kinds []CaseKind `json:"kinds"`
	// A blind cut needs MinPastTokens o200k tokens behind it and MinFutureCalls calls ahead.
	MinPastTokens  int `json:"min_past_tokens"`
	MinFutureCalls int `json:"min_future_calls"`
	// MaxCuts is the most blind cuts in one stretch.
	MaxCuts int `json:"max_cuts"`
}

// DefaultCaseOptions returns the options that the command uses unless told otherwise.
func DefaultCaseOptions() CaseOptions {
	return CaseOptions{MinPastTokens: 20_000, MinFutureCalls: 15, MaxCuts: 4}
}

// Cases returns the cases of t that can be scored, oldest first.
func Cases(t *transcript.Transcript, opts CaseOptions, meter *estimator.Meter) []Case {
	return Scorable(AllCases(t, opts, meter))
}

// AllCases is [Cases] together with those that have a Doubt.
func AllCases(t *transcript.Transcript, opts CaseOptions, meter *estimator.Meter) []Case {
	wanted := func(kind CaseKind) bool { return len(opts.Kinds) == 0 || slices.Contains(opts.Kinds, kind) }
	var cases []Case
	for s := range t.Stretches {
		stretch := &t.Stretches[s]
		length := len(stretch.Messages)
		earlier := len(cases)
		if length == 0 {
			continue
		}
		cut := func(kind CaseKind, at int) Case {
			c := caseAt(t, s, at, kind)
			c.Planted = slices.DeleteFunc(slices.Clone(t.Planted), func(p transcript.Planted) bool { return p.Message >= at })
			return c
		}
		if wanted(Blind) {
			for _, at := range spread(cutPoints(stretch, opts, meter), opts.MaxCuts) {
				cases = append(cases, cut(Blind, at))
			}
		}
		if wanted(Boundary) && s+1 < len(t.Stretches) && t.Stretches[s+1].Opening != nil {
			cases = append(cases, withHostResult(cut(Boundary, length), &t.Stretches[s+1]))
		}
		if slices.Contains(opts.Kinds, End) || len(opts.Kinds) == 0 && len(cases) == earlier {
			cases = append(cases, cut(End, length))
		}
	}
	return withPasts(cases)
}

// withPasts drops each case whose host had removed every message before the cut.
func withPasts(cases []Case) []Case {
	return slices.DeleteFunc(cases, func(c Case) bool { return len(c.Past) == 0 })
}

// caseAt cuts stretch s of t after n messages.
func caseAt(t *transcript.Transcript, s, n int, kind CaseKind) Case {
	stretch := &t.Stretches[s]
	return Case{Kind: kind, Format: t.Format, Stretch: s, At: n, Past: stretch.Context(n), Future: trustedFrom(stretch, n), Doubt: stretch.DoubtAt(n)}
}

func trustedFrom(stretch *transcript.Stretch, n int) []transcript.Message {
	return stretch.Messages[n:max(n, stretch.Trusted())]
}

func withHostResult(c Case, next *transcript.Stretch) Case {
	kept := next.Messages[:next.Inherited()]
	c.Compaction = next.Opening
	c.Future = trustedFrom(next, len(kept))
	c.Doubt = cmp.Or(c.Doubt, next.DoubtAt(len(kept)))
	if slices.ContainsFunc(kept, func(m transcript.Message) bool { return m.Origin == transcript.Summary }) {
		c.Host = slices.Clip(kept)
	}
	return c
}

// cutPoints returns each number of messages after which a blind cut may fall:
// just before a reply, when the host would check its context, with no call pending.
func cutPoints(stretch *transcript.Stretch, opts CaseOptions, meter *estimator.Meter) []int {
	messages := stretch.Messages
	// lastPartner[i] is the last message that shares a call with message i.
	lastPartner := make([]int, len(messages))
	for _, call := range transcript.Calls(messages, 0) {
		first := min(call.UseAt, call.ResultAt)
		lastPartner[first] = max(lastPartner[first], call.UseAt, call.ResultAt)
	}
	ahead := 0
	for i := range messages {
		ahead += len(messages[i].Uses)
	}

	var points []int
	resultTokens := map[string]int{}
	spanTokens := map[transcript.Span]int{}
	var behind, pendingUntil int
	clearings := stretch.Clearings
	for i := 0; i < len(messages) && ahead >= opts.MinFutureCalls; i++ {
		for ; len(clearings) > 0 && clearings[0].At <= i; clearings = clearings[1:] {
			for _, id := range clearings[0].IDs {
				if tokens, known := resultTokens[id]; known {
					resultTokens[id] = meter.Text(clearings[0].Note).Tokens
					behind -= tokens - resultTokens[id]
				}
			}
			for _, r := range clearings[0].Replacements {
				tokens, known := spanTokens[r.Span]
				if !known {
					tokens = meter.Size(messages[r.Start:r.End]).Tokens
				}
				spanTokens[r.Span] = meter.Size(r.With).Tokens
				behind -= tokens - spanTokens[r.Span]
			}
		}
		if i > pendingUntil && i >= stretch.Inherited() && behind >= opts.MinPastTokens && transcript.StartsReply(messages, i) {
			points = append(points, i)
		}
		for piece := range transcript.Pieces(messages[i : i+1]) {
			tokens := meter.Text(piece.Text).Tokens
			behind += tokens
			if piece.Part == transcript.Output && len(clearings) > 0 {
				resultTokens[piece.ID] = tokens
			}
		}
		ahead -= len(messages[i].Uses)
		pendingUntil = max(pendingUntil, lastPartner[i])
	}
	return points
}

// spread divides points into n equal runs and returns the middle of each.
func spread(points []int, n int) []int {
	if len(points) <= n {
		return points
	}
	chosen := make([]int, n)
	for i := range chosen {
		chosen[i] = points[(2*i+1)*len(points)/(2*n)]
	}
	return chosen
}

// EndsTurn reports whether the agent, after n messages, has given its answer and the user's side speaks next.
func EndsTurn(messages []transcript.Message, n int) bool {
	return n > 0 && n < len(messages) && messages[n-1].IsNarration() && len(messages[n-1].Uses) == 0 &&
		messages[n].IsPrompt() && !strings.HasPrefix(messages[n].Text, "[Request interrupted") && !strings.HasPrefix(messages[n].Text, "<turn_aborted>")
}

// maxTurnsByMessages bounds the work on a stretch whose whole past is gone through at each turn.
const maxTurnsByMessages = 10_000_000

// Checkpoints returns a blind case at the end of each turn that has another after it in its stretch, oldest first.
// Some may have a Doubt. It refuses a transcript with a stretch far longer than any context.
func Checkpoints(t *transcript.Transcript) (cases []Case, _ error) {
	for s := range t.Stretches {
		stretch := &t.Stretches[s]
		if err := checkLength(stretch.Messages); err != nil {
			return nil, err
		}
		requests, tokens := stretch.Requests, 0
		for n := stretch.Inherited() + 1; n < len(stretch.Messages); n++ {
			for ; len(requests) > 0 && requests[0].At < n; requests = requests[1:] {
				tokens = max(requests[0].Tokens, 0)
			}
			if EndsTurn(stretch.Messages, n) {
				c := caseAt(t, s, n, Blind)
				c.HostTokens = tokens
				c.AfterCompaction = stretch.Opening != nil
				cases = append(cases, c)
			}
		}
	}
	return withPasts(cases), nil
}

func checkLength(messages []transcript.Message) error {
	turns := 0
	for n := range messages {
		if EndsTurn(messages, n) {
			turns++
		}
	}
	if turns*len(messages) > maxTurnsByMessages {
		return fmt.Errorf("a stretch of %d turns in %d messages is %w for judging every turn: their product may be %d",
			turns, len(messages), textfile.ErrLimit, maxTurnsByMessages)
	}
	return nil
}
