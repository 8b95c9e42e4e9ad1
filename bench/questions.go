package bench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/recall"
)

// quizHash covers what is asked and what is accepted, however the file is laid out. It is empty if there are no questions.
func quizHash(questions []recall.Question) string {
	if len(questions) == 0 {
		return ""
	}
	var text strings.Builder
	for _, q := range questions {
		for _, field := range slices.Concat([]string{q.Question, q.Transcript}, q.Answers) {
			fmt.Fprintf(&text, "%d:%s", len(field), field)
		}
		text.WriteByte('\n')
	}
	return digest.Short(text.String())
}

func (r *Runner) warnOfUnaskedQuestions(run *Run) {
	all := figure.All(run)
	for _, q := range r.Questions {
		number := strconv.Itoa(q.Number)
		asked := figure.From(recall.User).Where(func(f *recall.Traits) bool { return f.Kind == number })
		if all.CountFacts(asked) == 0 {
			r.Report(fmt.Errorf("%s: question %d was never asked: no past holds any of its answers, word for word", r.Config.Quiz, q.Number))
		}
	}
}
