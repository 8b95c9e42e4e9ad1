package logformat

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// claudeForkType is the record by which a subagent's log points to its parent's context, in place of a copy.
const claudeForkType = "fork-context-ref"

// forkedContext returns the context that a subagent inherited. Its log lies in SESSION/subagents, and the parent's is SESSION.jsonl.
func (f *File) forkedContext(fork *claudeRecord) ([]transcript.Message, error) {
	name := filepath.Base(fork.ParentSession) + ".jsonl"
	if f.opener == nil {
		return nil, errParentAbsent(name)
	}
	parent := newFile(name)
	var log *claudeLog
	path := filepath.Join(f.Name, "..", "..", "..", name)
	for _, ending := range []string{"", ".gz", ".zst"} {
		err := textfile.WithText(path+ending, func(r *bufio.Reader) error {
			log = parent.readClaudeRecords(r)
			return nil
		})
		if err == nil {
			break
		}
	}
	if log == nil {
		return nil, errParentAbsent(name)
	}
	last := slices.Index(log.records, log.byUUID[fork.ParentLast])
	if last < 0 || parent.refusal != nil {
		return nil, cmp.Or(parent.refusal, errors.New("the point at which it forked is not in "+name))
	}
	log.fork = nil
	session := parent.claudeSession(log, parent.dropSidechains(log.records[:last+1]))
	check(session)
	stretch := session.Stretches[len(session.Stretches)-1]
	if len(stretch.Doubts) > 0 {
		doubt := stretch.Doubts[0]
		return nil, fmt.Errorf("it starts from %s, where at line %d %s", name, doubt.Line, doubt.Reason)
	}
	return stretch.Context(len(stretch.Messages)), nil
}

// inherit starts the stretch with the context that the fork points to, or else doubts it.
func (c *claudeConverter) inherit(fork *claudeRecord) {
	messages, err := c.file.forkedContext(fork)
	if err != nil {
		c.doubtAt(fork.line, err.Error())
	}
	for _, m := range messages {
		m.Line = fork.line
		c.append(m)
	}
}
