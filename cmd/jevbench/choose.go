package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/suggest"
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
	var named []corpus.Source
	var names []string
	for _, source := range all {
		names = append(names, source.Name())
		if corpus.IsNamed(source.Name(), c.name) {
			named = append(named, source)
		}
	}
	if len(named) == 0 {
		return nil, suggest.Unknown("transcript", c.name, names)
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
	for _, warning := range slices.Concat(file.Warnings(), corpus.UnknownWarnings(file.Unknown())) {
		warn(cmd, warning)
	}
	// An empty array is a conversation that compacts to nothing; an empty log is none.
	if err := file.Usable(); err != nil && (len(file.Stretches) == 0 || file.BadLines > 0) {
		return nil, nil, err
	}
	var sessions []corpus.Session
	var names []string
	for _, session := range source.SessionsOf(file) {
		names = append(names, session.Name)
		if c.name == "" || session.IsNamed(c.name) {
			sessions = append(sessions, session)
		}
	}
	if len(sessions) == 0 {
		return nil, nil, suggest.Unknown("transcript", c.name, names)
	}
	hasOtherHash := func(s corpus.Session) bool {
		return c.hash != "" && !strings.HasPrefix(history.Of(s.Transcript).ID, c.hash)
	}
	return file, slices.DeleteFunc(sessions, hasOtherHash), nil
}

func (c choice) errNoHash() error {
	return fmt.Errorf("no file named %s has the hash %s; it may have changed since", c.name, c.hash)
}
