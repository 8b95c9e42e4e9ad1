package bench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/textfile"
)

// questions reads the configured quiz file, if there is one.
func (c *Config) questions(access *Access) ([]recall.Question, error) {
	if c.Quiz == "" {
		return nil, nil
	}
	text, err := textfile.Read(access.locate(c.Quiz))
	if err != nil {
		return nil, err
	}
	return recall.ParseQuestions(text, c.Quiz)
}

// quizHash covers what is asked and what is accepted, however the file is laid out.
func quizHash(questions []recall.Question) string {
	var text strings.Builder
	for _, q := range questions {
		for _, field := range slices.Concat([]string{q.Question, q.Transcript}, q.Answers) {
			fmt.Fprintf(&text, "%d:%s", len(field), field)
		}
		text.WriteByte('\n')
	}
	return remote.ShortHash(text.String())
}

// checkQuestions records which questions a run had, and warns of each that it never asked.
func (r *Runner) checkQuestions(run *Run) {
	questions := r.questions
	if len(questions) == 0 {
		return
	}
	run.Manifest.QuizHash = quizHash(questions)
	asked := map[string]bool{}
	for _, c := range run.cases() {
		for _, f := range c.Facts.All() {
			if f.Source == recall.User {
				asked[f.Kind] = true
			}
		}
	}
	for _, q := range questions {
		if !asked[strconv.Itoa(q.Number)] && r.Shard.Count == 0 {
			r.warn(fmt.Errorf("%s: question %d was never asked: no past holds any of its answers, word for word", r.Config.Quiz, q.Number))
		}
	}
}
