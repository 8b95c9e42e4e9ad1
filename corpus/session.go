package corpus

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// A Session is one transcript of a source, with the names that reports give it.
type Session struct {
	*transcript.Transcript
	// Path is the source's. So is Name, followed by # and a number from 1 if the source has several sessions.
	Path, Name string
}

// SessionsOf returns the sessions of the file that s has read.
func (s Source) SessionsOf(f *File) []Session {
	transcripts := f.Sessions()
	sessions := make([]Session, len(transcripts))
	for i, t := range transcripts {
		sessions[i] = Session{Transcript: t, Path: s.Path, Name: s.Name()}
		if len(transcripts) > 1 {
			sessions[i].Name += "#" + strconv.Itoa(i+1)
		}
	}
	return sessions
}

// IsNamed reports whether a user who writes given means this session: by its name, or by the host's id for it.
func (s Session) IsNamed(given string) bool {
	// The only session of a file has no number in its name, and no other number means it.
	if _, number, isNumbered := strings.Cut(filepath.Base(given), "#"); isNumbered && !strings.Contains(s.Name, "#") && number != "1" {
		return false
	}
	return IsNamed(s.Name, given) || given == s.Session
}

// Warnings locates the first doubt about each stretch. cases, if any, are those that were cut from the session.
func (s Session) Warnings(cases []Case) (warnings []error) {
	unscored := map[*transcript.Doubt]int{}
	for _, c := range cases {
		unscored[c.Doubt]++
	}
	for _, stretch := range s.Stretches {
		if len(stretch.Doubts) == 0 {
			continue
		}
		doubt := &stretch.Doubts[0]
		err := fmt.Errorf("%s; the rebuilt context may be wrong", doubt.Reason)
		if n := unscored[doubt]; n > 0 {
			err = fmt.Errorf("%s; %s left unscored", doubt.Reason, prose.Plural(n, "case"))
		}
		warnings = append(warnings, &textfile.LineError{File: s.Path, Line: doubt.Line, Err: err})
	}
	return warnings
}

// Scorable returns the cases that no doubt touches.
func Scorable(cases []Case) []Case {
	return list.Filter(cases, func(c Case) bool { return c.Doubt == nil })
}
