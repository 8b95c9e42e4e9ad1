package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"runtime"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/record"
)

// A Session is one transcript of a corpus, while a command has it in hand.
type Session struct {
	// Read is what the file holds. It is dropped after the visit.
	Read corpus.Session
	// Kept is what a run keeps of it.
	Kept *record.Transcript
	// Meter has counted whatever text has been measured so far.
	Meter *estimator.Meter
	// Warnings are reported once the whole corpus has been read.
	Warnings []error

	scan    *scan
	history *history.History
	// hostID and parentID are the host's ids for the session and, if it is a subagent's, for its parent. Either may be empty.
	hostID, parentID string
	// moments has one for each case of Kept.
	moments  []history.Moment
	unscored int
	refused  bool
}

// A scan is one pass through a corpus.
type scan struct {
	*Scanner
	pool parallel.Pool
	// abort ends the scan with an error.
	abort context.CancelCauseFunc
	// waiting limits the cases that wait for a service at once.
	waiting chan struct{}
}

// A Corpus is what a scan has found.
type Corpus struct {
	// Sessions are in the order of the sources.
	Sessions []*Session
	Intake   record.Intake

	scanner *Scanner
	// unusable has the sources that hold no session.
	unusable []record.Unused
}

// Sessions reads every source, and calls visit with each session of the scanner's shard, several at once.
// A source that cannot be read is counted and passed over. It is an error if that leaves no session.
func (s *Scanner) Sessions(ctx context.Context, sources []corpus.Source, visit func(context.Context, *Session)) (*Corpus, error) {
	estimator.Preload()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	jobs := runtime.GOMAXPROCS(0)
	if s.Services.IsLive() {
		jobs = 2 * s.Services.Concurrency()
	}
	pass := &scan{Scanner: s, pool: parallel.NewPool(cmp.Or(s.Jobs, jobs)), abort: abort, waiting: make(chan struct{}, 3*s.Services.Concurrency())}

	files := Map(ctx, pass.pool, sources, func(source corpus.Source) *file {
		f := pass.read(ctx, source, visit)
		if s.Progress != nil {
			s.Progress()
		}
		return f
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err := s.Finish(ctx); err != nil {
		return nil, err
	}
	found := s.gather(files)
	if len(found.Sessions) == 0 {
		return nil, fmt.Errorf("no readable transcript among %d files; `jevbench corpus ls` says why each was skipped", len(sources))
	}
	return found, nil
}

// Map calls work on each source, and returns the results in the order of the sources. They are incomplete if ctx has ended.
func Map[T any](ctx context.Context, pool parallel.Pool, sources []corpus.Source, work func(corpus.Source) T) []T {
	// The largest go first, so that no processor is left with one at the end.
	order := make([]int, len(sources))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sources[b].Size, sources[a].Size) })

	results := make([]T, len(sources))
	pool.Each(len(order), func(i int) {
		if ctx.Err() == nil {
			results[order[i]] = work(sources[order[i]])
		}
	})
	return results
}

// A file is what came of one source.
type file struct {
	source   corpus.Source
	sessions []*Session
	// err says why it has no session, if it has none.
	err                error
	malformed, rewound int
	warnings           []error
	unknown            []corpus.UnknownType
}

func (s *scan) read(ctx context.Context, source corpus.Source, visit func(context.Context, *Session)) *file {
	content, err := source.Read()
	if err != nil {
		return &file{source: source, err: err}
	}
	f := &file{
		source:    source,
		err:       content.Usable(),
		malformed: content.BadLines,
		rewound:   content.LeftOut[logformat.Abandoned],
		warnings:  content.Warnings(),
		unknown:   content.Unknown(),
	}
	if f.err != nil {
		return f
	}
	sessions := source.SessionsOf(content)
	f.sessions = make([]*Session, len(sessions))
	s.each(len(sessions), func(i int) {
		session := s.newSession(sessions[i], source.Folder)
		if inShard(s.Shard, session.Kept.ID) && ctx.Err() == nil {
			visit(s.Services.Secrets().WithTranscript(ctx, session.Read.Transcript), session)
		}
		session.Read.Transcript = nil
		session.Meter = nil
		f.sessions[i] = session
	})
	return f
}

func (s *scan) newSession(read corpus.Session, folder string) *Session {
	h := history.Of(read.Transcript)
	folder = public.FolderWithoutHome(folder, read.Project)
	kept := &record.Transcript{
		ID:          h.ID,
		Name:        public.Name(read.Name, s.Config.KeepNames),
		Format:      read.Format,
		Folder:      public.Name(folder, s.Config.KeepNames),
		Project:     public.Project(read.Project),
		Synthetic:   read.Synthetic,
		TrainedOn:   slices.Contains(s.TrainedOn, h.ID),
		Path:        read.Path,
		LocalName:   s.shown(read.Name),
		LocalFolder: s.shown(folder),
	}
	return &Session{Read: read, Kept: kept, Meter: &estimator.Meter{}, scan: s, history: h, hostID: read.Session, parentID: read.Parent}
}

// shown returns the name of a file or a folder as the command shows it.
func (s *Scanner) shown(name string) string {
	return public.Name(name, s.Config.KeepNames || !s.Public)
}

// inShard deals transcripts by their content, so that every machine deals them alike.
func inShard(shard record.Shard, transcriptID string) bool {
	hash := fnv.New32a()
	hash.Write([]byte(transcriptID))
	return shard.Count == 0 || int(hash.Sum32()>>1)%shard.Count == shard.Index-1
}

// each calls work with every number below n: on free processors, unless an arm must see things in order.
func (s *scan) each(n int, work func(i int)) {
	pool := s.pool
	if s.InOrder() {
		pool = parallel.NewPool(1)
	}
	pool.Each(n, work)
}

// Each calls work with every number below n, for parts of the session that can be done side by side.
func (s *Session) Each(n int, work func(i int)) { s.scan.each(n, work) }

// Abort ends the whole scan with an error.
func (s *Session) Abort(err error) { s.scan.abort(err) }

// gather counts what the files had that could not be used, and warns of it.
func (s *Scanner) gather(files []*file) *Corpus {
	c := &Corpus{scanner: s}
	var unknown []corpus.UnknownType
	for _, f := range files {
		c.Intake.MalformedLines += f.malformed
		c.Intake.RewoundMessages += f.rewound
		unknown = append(unknown, f.unknown...)
		s.Report(f.warnings...)
		if f.err != nil {
			c.addUnusable(f)
		}
		if slices.ContainsFunc(f.sessions, func(session *Session) bool { return session.refused }) {
			c.Intake.UnreadableFiles++
		}
		for _, session := range f.sessions {
			s.Report(session.Warnings...)
			c.Intake.UnscoredCases += session.unscored
			if !session.refused {
				c.Sessions = append(c.Sessions, session)
			}
		}
	}
	for _, u := range unknown {
		c.Intake.UnknownRecords += u.Records
	}
	s.Report(corpus.UnknownWarnings(unknown)...)
	return c
}

func (c *Corpus) addUnusable(f *file) {
	unused := record.Unused{Name: c.scanner.shown(f.source.Name())}
	skipped := errors.Is(f.err, corpus.ErrNotTranscript) || errors.Is(f.err, corpus.ErrNoConversation)
	if skipped {
		c.Intake.SkippedFiles++
		unused.Reason = "it no longer holds a conversation"
	} else {
		c.Intake.UnreadableFiles++
		unused.Reason = "it cannot be read"
	}
	c.unusable = append(c.unusable, unused)
	// A folder may well hold other files, so those are passed over in silence.
	if !skipped || f.source.Named {
		c.scanner.Report(f.err)
	}
}
