// Package record has what a run saves, as plain structs. It saves and loads runs, and joins their shards.
//
// A [Run] has transcripts, a [Transcript] has cases, and a [Case] has a [Record] for each arm.
// An arm is one strategy with its settings and its asker; its [Label] says which.
package record

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/location"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/strategy"
)

// A Run is everything that was measured. It holds no transcript text, and once saved it holds no name
// that may be private. Apart from its timings, it is the same for the same input.
type Run struct {
	Manifest    Manifest
	Transcripts []*Transcript

	// Locations says where the files that the configuration names are on this machine.
	Locations location.Map
	// Unused has the files and sessions that gave no case, by the hidden form of their names. It is not saved.
	Unused map[string]Unused
}

// Unused says why a file or a session gave no case.
type Unused struct{ Name, Reason string }

// A Transcript is what a run keeps of one conversation. Most files hold one.
type Transcript struct {
	// ID is a hash of the content. Name is the file's name without its folders, with #2 for its second session.
	// Name and Folder are hashed if they may be private.
	ID     string `json:"id"`
	Name   string `json:"name"`
	Format string `json:"format"`
	Folder string `json:"folder"`
	// Session is set if other transcripts belong to the same session, as a subagent's does. It is the ID of one of them.
	Session string `json:"session,omitzero"`
	// Project is a hash, or empty if the file does not say.
	Project   string `json:"project,omitzero"`
	Synthetic bool   `json:"synthetic,omitzero"`
	// TrainedOn is set if a strategy of the run has learned from the transcript.
	TrainedOn bool `json:"trained_on,omitzero"`
	// PrefixTokens estimates what the host sends before the conversation, such as
	// its system prompt and tools, in its own tokens. 0 is unknown.
	PrefixTokens int `json:"prefix_tokens,omitzero"`
	// Samples compare the token heuristic with o200k.
	Samples map[sampling.Content][]sampling.Sample `json:"samples"`

	Cases []*Case `json:"-"`
	// Growths compare the estimators with each model's own counts. A run has them only on request, and does not save them.
	Growths map[string][]sampling.Counted `json:"-"`
	// Path, LocalName and LocalFolder are those on this machine. Only the run that read the file has them.
	Path        string `json:"-"`
	LocalName   string `json:"-"`
	LocalFolder string `json:"-"`

	// sharesName is set if another transcript of the run has the same Name.
	sharesName bool
}

// ShownName is the name that reports use. If another transcript has the same name, @ and the start of the id follow it.
func (t *Transcript) ShownName() string {
	name := cmp.Or(t.LocalName, t.Name)
	if t.sharesName {
		return fmt.Sprintf("%s@%.8s", name, t.ID)
	}
	return name
}

// A Case is what a run keeps of one cut.
type Case struct {
	// ID is the transcript's id, the kind, the stretch and the number of its messages before the cut.
	ID         string          `json:"id"`
	Transcript string          `json:"transcript"`
	Kind       corpus.CaseKind `json:"kind"`
	// Line is where in the file the last message of the past starts, or 0.
	Line  int            `json:"line"`
	Past  estimator.Size `json:"past"`
	Floor estimator.Size `json:"floor"`
	// Facts are the questions of the quiz, in the order of each record's grades.
	Facts []recall.Traits `json:"facts"`
	// Host is set if the host compacted here.
	Host *HostCompaction `json:"host,omitzero"`

	// Records are by the key of their arm. An arm that has no strategy for the case has no record.
	Records map[string]*Record `json:"-"`
}

// IsSame reports whether another run has the case with the same past and the same facts. other may be nil.
func (c *Case) IsSame(other *Case) bool {
	return other != nil && c.ID == other.ID && c.Past == other.Past && c.Floor == other.Floor && slices.Equal(c.Facts, other.Facts)
}

// A HostCompaction is what the log shows of a real compaction.
type HostCompaction struct {
	// These are what the host recorded, in its own tokens. 0 is unknown.
	TokensBefore     int  `json:"tokens_before"`
	TokensAfter      int  `json:"tokens_after"`
	NextPromptTokens int  `json:"next_prompt_tokens"`
	DurationMs       int  `json:"duration_ms"`
	FilesLogged      bool `json:"files_logged"`

	// Hook says whether jevbench's hook added excerpts to what the host kept. It is nil in an older run.
	Hook *bool `json:"hook,omitzero"`
	// RereadAfter and RereadBefore are the o200k tokens of already seen files that were read again, in RereadCalls
	// calls on each side of the compaction. They are nil if either side has too few calls, and in an older run.
	RereadAfter  *int `json:"reread_tokens_after,omitzero"`
	RereadBefore *int `json:"reread_tokens_before,omitzero"`
	RereadCalls  int  `json:"reread_calls,omitzero"`
}

// A Record is what one arm did with one case. If the outcome has no output, the other fields are empty.
type Record struct {
	Outcome strategy.Outcome `json:"outcome"`

	Output estimator.Size `json:"output,omitzero"`
	// KeepsFloor is false if prose or a pinned call was removed or changed.
	KeepsFloor bool `json:"keeps_floor,omitzero"`
	// Grades has a letter for each of the case's facts.
	Grades recall.Grades `json:"grades,omitzero"`
	// Readings grade a model's answers in the same way, if one took the quiz.
	Readings     recall.Readings `json:"readings,omitzero"`
	ReaderFailed bool            `json:"reader_failed,omitzero"`
	// Risks counts faults by flag, and omits flags that found none.
	Risks risk.Counts `json:"risks,omitempty"`
	// RisksAt says where those faults lie. An older run lacks it.
	RisksAt risk.Places  `json:"risks_at,omitempty"`
	Engine  *prune.Stats `json:"engine,omitzero"`
	// OversizedRequests counts the engine's requests that Jev would refuse as too large, by an estimate of its tokenizer.
	// It is nil if the arm is not the engine, or if the run was saved by a jevbench that did not count them.
	OversizedRequests *int `json:"oversized_requests,omitzero"`

	// Timing is zero in a saved run whose timings were deleted.
	Timing strategy.Timing `json:"-"`
}

// PlacesRisks reports whether the record says where each of its faults lies.
func (r *Record) PlacesRisks() bool { return len(r.RisksAt) == len(r.Risks) }

// Cases returns the cases of every transcript.
func (r *Run) Cases() (all []*Case) {
	for _, t := range r.Transcripts {
		all = append(all, t.Cases...)
	}
	return all
}

// ByID returns the transcripts by their ids.
func (r *Run) ByID() map[string]*Transcript {
	transcripts := make(map[string]*Transcript, len(r.Transcripts))
	for _, t := range r.Transcripts {
		transcripts[t.ID] = t
	}
	return transcripts
}

// CasesByID returns the cases by their ids.
func (r *Run) CasesByID() map[string]*Case {
	cases := map[string]*Case{}
	for _, c := range r.Cases() {
		cases[c.ID] = c
	}
	return cases
}

// Sessions groups the transcripts by their session, in the order of each group's first.
func (r *Run) Sessions() [][]*Transcript {
	return list.Groups(r.Transcripts, func(t *Transcript) string { return cmp.Or(t.Session, t.ID) })
}

// SetTranscripts gives the run its transcripts, in order of name, and counts them in the manifest.
func (r *Run) SetTranscripts(transcripts []*Transcript) {
	r.Transcripts = slices.SortedFunc(slices.Values(transcripts), func(a, b *Transcript) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	r.markSharedNames()
	r.Manifest.CorpusHash = history.CorpusHash(slices.Collect(maps.Keys(r.ByID())))
	r.Manifest.Intake = r.recount()
}

func (r *Run) markSharedNames() {
	counts := map[string]int{}
	for _, t := range r.Transcripts {
		counts[t.Name]++
	}
	for _, t := range r.Transcripts {
		t.sharesName = counts[t.Name] > 1
	}
}

// recount returns the manifest's intake with the numbers of transcripts, cases and records that the run really has.
func (r *Run) recount() Intake {
	cases := r.Cases()
	intake := r.Manifest.Intake
	intake.Transcripts = len(r.Transcripts)
	intake.Cases = len(cases)
	intake.Records = 0
	for _, c := range cases {
		intake.Records += len(c.Records)
	}
	return intake
}
