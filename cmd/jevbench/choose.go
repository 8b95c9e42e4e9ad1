package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/spf13/cobra"
)

// A choice is the value of --transcript: a file's name, a session's name or a session's id. It may be empty.
type choice struct {
	name string
	// hash is the start of the transcript's id, as reports give it where files share a name.
	hash string
}

var withHash = regexp.MustCompile(`^(.+)@([0-9a-f]{8})$`)

func parseChoice(text string) choice {
	if match := withHash.FindStringSubmatch(text); match != nil {
		return choice{name: match[1], hash: match[2]}
	}
	return choice{name: text}
}

// sources returns those that may hold the chosen transcript. There is at least one.
func (c choice) sources(all []corpus.Source) ([]corpus.Source, error) {
	if len(all) == 0 {
		return nil, errors.New("there is no file to read")
	}
	// A session's id is known only once its file has been read.
	if c.name == "" || len(all) == 1 {
		return all, nil
	}
	named := list.Filter(all, func(source corpus.Source) bool { return corpus.IsNamed(source.Name(), c.name) })
	if len(named) == 0 {
		return nil, suggest.Unknown("transcript", c.name, list.Map(all, corpus.Source.Name))
	}
	return named, nil
}

func errAmbiguous(sources []corpus.Source) error {
	return fmt.Errorf("%d transcripts could be meant; name one with --transcript or by its path, such as %s", len(sources), sources[0].Path)
}

// read returns the source's file, and its sessions that have the chosen name and hash.
func (c choice) read(cmd *cobra.Command, source corpus.Source) (*corpus.File, []corpus.Session, error) {
	file, err := source.Read()
	if err != nil {
		return nil, nil, err
	}
	warn(cmd, slices.Concat(file.Warnings(), corpus.UnknownWarnings(file.Unknown()))...)
	// An empty array is a conversation that compacts to nothing; an empty log is none.
	if err := file.Usable(); err != nil && (len(file.Stretches) == 0 || file.BadLines > 0) {
		return nil, nil, err
	}
	all := source.SessionsOf(file)
	sessions := list.Filter(all, func(s corpus.Session) bool { return c.name == "" || s.IsNamed(c.name) })
	if len(sessions) == 0 {
		return nil, nil, suggest.Unknown("transcript", c.name, list.Map(all, func(s corpus.Session) string { return s.Name }))
	}
	hasOtherHash := func(s corpus.Session) bool {
		return c.hash != "" && !strings.HasPrefix(history.Of(s.Transcript).ID, c.hash)
	}
	return file, slices.DeleteFunc(sessions, hasOtherHash), nil
}

func (c choice) errNoHash() error {
	return fmt.Errorf("no file named %s has the hash %s; it may have changed since", c.name, c.hash)
}
