package recall

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/textfile"
)

// quizVersion is the version of the quiz file's format.
const quizVersion = 1

// A Question is one of a user's own. It is asked wherever the past holds an
// answer, and is kept if the output holds any.
type Question struct {
	Question string   `toml:"question"`
	Answers  []string `toml:"answers"`
	// Transcript, if set, is the name of the only file to ask it of.
	Transcript string `toml:"transcript"`
	// Number counts questions from 1, in the order of their file.
	Number int `toml:"-"`
}

// ParseQuestions reads a quiz file. name appears only in errors.
func ParseQuestions(text []byte, name string) ([]Question, error) {
	file := struct {
		Version   int        `toml:"version"`
		Questions []Question `toml:"questions"`
	}{Version: quizVersion}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		known := []string{"question", "answers", "transcript"}
		if len(key) == 1 {
			known = []string{"version", "questions"}
		}
		return nil, &textfile.LineError{File: name, Line: line, Err: suggest.Unknown("key", key[len(key)-1], known)}
	}
	if err != nil {
		return nil, textfile.LocateTOML(name, err)
	}
	if file.Version != quizVersion {
		return nil, fmt.Errorf("%s: quiz version %d is unknown; this jevbench reads version %d", name, file.Version, quizVersion)
	}
	if len(file.Questions) == 0 {
		return nil, fmt.Errorf("%s has no [[questions]]", name)
	}
	unusable := func(answer string) bool {
		return fact.Normalise(answer) == "" || strings.Contains(strings.TrimSpace(answer), "\n")
	}
	for i := range file.Questions {
		q := &file.Questions[i]
		q.Number = i + 1
		if len(q.Answers) == 0 || slices.ContainsFunc(q.Answers, unusable) {
			return nil, fmt.Errorf("%s: question %d needs answers, each one line of text", name, q.Number)
		}
	}
	return file.Questions, nil
}

// QuestionsFor returns the questions that may be asked of one transcript. isNamed reports whether it has a name.
func QuestionsFor(questions []Question, isNamed func(string) bool) []Question {
	return list.Filter(questions, func(q Question) bool { return q.Transcript == "" || isNamed(q.Transcript) })
}
