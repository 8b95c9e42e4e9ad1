package bench

import (
	"cmp"
	"fmt"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/strategy"
)

// A Run is everything that was measured. It holds no transcript text, and once saved no
// name that may be private, so that is safe to publish. All but its timings is the same for
// the same input.
type Run struct {
	Manifest    Manifest
	Transcripts []*Transcript

	locations locations
	// unused has, by public name, the sources that gave no case. A run that was loaded has none.
	unused map[string]unusedSource
}

// A Transcript is what a run keeps of one conversation. Most files hold one.
type Transcript struct {
	// ID is a hash of the content, and Name the file's name without its folders, with #2 for its second session.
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
	// TrainedOn is set if a strategy of the run has learned from it.
	TrainedOn bool `json:"trained_on,omitzero"`
	// PrefixTokens estimates what the host sends before the conversation, such as
	// its system prompt and tools, in its own tokens. 0 is unknown.
	PrefixTokens int `json:"prefix_tokens,omitzero"`
	// Samples compare the token heuristic with o200k.
	Samples map[sampling.Content][]sampling.Sample `json:"samples"`

	Cases []*Case `json:"-"`
	// Growths are by model. They are there only if the runner was asked for them, and are not saved.
	Growths map[string][]sampling.Counted `json:"-"`

	// shownName and shownFolder are those on this machine. Only the run that read the file has them.
	shownName, shownFolder string
	// sharesName is set if another transcript of the run has the same Name.
	sharesName bool
	// path is that of the file, in the run that read it. It is never saved.
	path string
}

// distinctName adds @ and the start of the id to a name that is shared.
func (t *Transcript) distinctName() string {
	name := cmp.Or(t.shownName, t.Name)
	if t.sharesName {
		return fmt.Sprintf("%s@%.8s", name, t.ID)
	}
	return name
}

// A Case is what a run keeps of one cut.
type Case struct {
	// ID is the transcript's, the kind, the stretch and the number of its messages before the cut.
	ID         string          `json:"id"`
	Transcript string          `json:"transcript"`
	Kind       corpus.CaseKind `json:"kind"`
	// Line is where in the file the last message of the past starts, or 0.
	Line  int            `json:"line"`
	Past  estimator.Size `json:"past"`
	Floor estimator.Size `json:"floor"`
	Facts Facts          `json:"facts"`
	// Host is set if the host compacted here.
	Host *HostCompaction `json:"host,omitzero"`

	records packedRecords
}

// A HostCompaction is what the host recorded, in its own tokens; 0 is unknown.
type HostCompaction struct {
	TokensBefore     int  `json:"tokens_before"`
	TokensAfter      int  `json:"tokens_after"`
	NextPromptTokens int  `json:"next_prompt_tokens"`
	DurationMs       int  `json:"duration_ms"`
	FilesLogged      bool `json:"files_logged"`
}

// A Record is what one arm did with one case.
type Record struct {
	Outcome strategy.Outcome `json:"outcome"`

	// The rest is empty if the outcome has no output.
	Output estimator.Size `json:"output,omitzero"`
	// KeepsFloor is clear if prose or a pinned call was removed or changed.
	KeepsFloor bool `json:"keeps_floor,omitzero"`
	// Grades mark the case's facts.
	Grades recall.Grades `json:"grades,omitzero"`
	// Readings are a model's answers, if one sat the quiz.
	Readings     recall.Readings `json:"readings,omitzero"`
	ReaderFailed bool            `json:"reader_failed,omitzero"`
	// Risks counts faults by flag, and omits flags that found none.
	Risks  risk.Counts  `json:"risks,omitempty"`
	Engine *prune.Stats `json:"engine,omitzero"`

	// Timing is zero without an output, and for a saved run without its timings.
	Timing strategy.Timing `json:"-"`
}

func (r *Record) failed() bool { return r.Outcome.IsError() || r.ReaderFailed }
