package diff

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
)

// A Corpus is where the transcripts of a diff are sought.
type Corpus struct {
	// Scanner has the settings of the runs, and Sources are its files.
	Scanner *scan.Scanner
	Sources []corpus.Source
	// Quote asks for the text of each fact, and for the names that files have on this machine.
	Quote bool
}

// A search is for one transcript. Each pair has an account of it, and its own changes.
type search struct {
	saved    *record.Transcript
	accounts []*Transcript
	changes  []*Change
	// once is needed because several files may hold the same transcript.
	once sync.Once
}

// Locate is [Corpus.Locate] for a whole diff, and notes what could not be found.
func (d *Diff) Locate(ctx context.Context, c Corpus) error {
	if missing := c.Locate(ctx, d.Pairs); missing > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("The corpus lacks %s that the runs read, so changes there are placed at their cuts.", prose.Plural(missing, "transcript")))
	}
	return context.Cause(ctx)
}

// Locate gives each change its place, and returns the number of transcripts that it did not find.
// It reads only the files that it needs, unless one has been renamed.
func (c Corpus) Locate(ctx context.Context, pairs []*Pair) (missing int) {
	searches := searchesFor(pairs)
	files := map[string]bool{}
	for _, s := range searches {
		files[fileKey(s.saved.Name)] = true
	}
	isLikely := func(source corpus.Source) bool { return files[fileKey(source.Name())] }
	missing = len(searches)
	for _, sources := range [][]corpus.Source{list.Filter(c.Sources, isLikely), slices.DeleteFunc(slices.Clone(c.Sources), isLikely)} {
		if missing == 0 {
			break
		}
		pool := parallel.NewPool(cmp.Or(c.Scanner.Jobs, runtime.GOMAXPROCS(0)))
		for _, found := range scan.Map(ctx, pool, sources, func(source corpus.Source) int { return c.read(source, searches) }) {
			missing -= found
		}
	}
	return missing
}

// fileKey is the same for a file and its sessions, whether or not their names are hidden.
func fileKey(name string) string {
	file, _, _ := strings.Cut(name, "#")
	return privacy.Name(file)
}

// searchesFor returns one for each transcript that the pairs name, by its id.
func searchesFor(pairs []*Pair) map[string]*search {
	searches := map[string]*search{}
	add := func(t *Transcript) *search {
		s := cmp.Or(searches[t.saved.ID], &search{saved: t.saved})
		searches[t.saved.ID] = s
		if !slices.Contains(s.accounts, t) {
			s.accounts = append(s.accounts, t)
		}
		return s
	}
	for _, p := range pairs {
		for _, t := range p.Transcripts {
			add(t)
		}
		for _, change := range p.Changes.List {
			s := add(change.in)
			s.changes = append(s.changes, change)
		}
	}
	return searches
}

// read completes the searches for the transcripts of a source, and returns their number.
func (c Corpus) read(source corpus.Source, searches map[string]*search) (found int) {
	file, err := source.Read()
	if err != nil {
		return 0 // Locate notes any transcript that this leaves missing.
	}
	for _, session := range source.SessionsOf(file) {
		if s := searches[history.Of(session.Transcript).ID]; s != nil {
			s.once.Do(func() {
				c.place(s, session)
				found++
			})
		}
	}
	return found
}

// place cuts a session as the runs did, and fills in its changes.
func (c Corpus) place(s *search, session corpus.Session) {
	if c.Quote {
		s.rename(session)
	}
	if len(s.changes) == 0 {
		return
	}
	byCase := map[string][]*Change{}
	for _, change := range s.changes {
		byCase[change.Case] = append(byCase[change.Case], change)
	}
	// The whole transcript is searched, since a fact may be a secret without what introduces it.
	redactor := sync.OnceValue(func() *redact.Redactor { return c.Scanner.Services.Secrets().For(redact.AllTexts(session.Transcript)) })
	meter := &estimator.Meter{}
	cuts := corpus.Scorable(corpus.AllCases(session.Transcript, c.Scanner.Config.Cases, meter))
	for t := range trial.All(cuts, meter, recall.QuestionsFor(c.Scanner.Questions, session.IsNamed)) {
		for _, change := range byCase[t.ID(s.saved.ID)] {
			change.Cut.Line = t.Line()
			if 0 < change.message && change.message <= len(t.Past.Messages) {
				change.At = &explain.Place{Line: t.Past.Messages[change.message-1].Line, Message: change.message}
			}
			if fact := change.factIn(t); fact != nil {
				stood, needed := explain.PlacesOf(fact, t, session.Transcript)
				change.At = &stood
				change.Needed = needed
				if c.Quote {
					change.Text = redactor().Mask(fact.Text, nil)
				}
			}
		}
	}
}

// rename gives the transcript the name that its file has.
func (s *search) rename(session corpus.Session) {
	local := *s.saved
	local.LocalName = session.Name
	for _, t := range s.accounts {
		t.Name = local.ShownName()
		t.Path = session.Path
	}
	for _, change := range s.changes {
		change.Transcript = local.ShownName()
	}
}

// factIn returns the fact that a change is about. It is nil for any other change, or if the trial's quiz is not the one that was saved.
func (c *Change) factIn(t *trial.Trial) *recall.Fact {
	if !c.isFact() {
		return nil
	}
	facts := t.Quiz().Facts
	if len(facts) != len(c.saved.Facts) || facts[c.fact].Traits != c.saved.Facts[c.fact] {
		return nil
	}
	return &facts[c.fact]
}
