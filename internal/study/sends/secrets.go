package sends

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/transcript"
)

// A Secret says where one was first recognised in a transcript. In a report it holds nothing of the value.
type Secret struct {
	// Path is the file's. On a page it is the transcript's saved name.
	Path string `json:"path"`
	explain.Place
	// Kind is a word such as "password", or the id of a rule of gitleaks.
	Kind string `json:"kind"`
	// SentBy names the systems that would send the secret, whole or in part, in alphabetical order.
	SentBy []string `json:"sent_by"`

	// value tells it from the secrets of other cases.
	value string
}

// locateSecrets returns the secrets that a redactor found in messages, by their numbers.
func locateSecrets(messages []transcript.Message, redactor *redact.Redactor) (secrets []Secret) {
	if len(redactor.Secrets) == 0 {
		return nil
	}
	pieces := slices.Collect(transcript.Pieces(messages))
	for _, found := range redactor.Secrets {
		// Secrets that only another part of the transcript gives away come last, and have no place in this past.
		if found.Text < 0 {
			break
		}
		secrets = append(secrets, Secret{Place: explain.PlaceOf(messages, pieces[found.Text]), Kind: string(found.Kind), value: found.Value})
	}
	return secrets
}

// distinctSecrets returns one for each value among the secrets of a transcript's cases, in the order of the file.
func distinctSecrets(t *record.Transcript, secrets []Secret, hideNames bool) (distinct []Secret) {
	slices.SortStableFunc(secrets, func(a, b Secret) int { return cmp.Compare(a.Line, b.Line) })
	for _, same := range list.Groups(secrets, func(s Secret) string { return s.value }) {
		first := Secret{Path: t.Path, Place: same[0].Place, Kind: same[0].Kind}
		if hideNames {
			first.Path = t.Name
			// A tool's name may be private too, so "Read result" becomes "result".
			first.What = first.What[strings.LastIndexByte(first.What, ' ')+1:]
		}
		for _, secret := range same {
			first.SentBy = append(first.SentBy, secret.SentBy...)
		}
		slices.Sort(first.SentBy)
		first.SentBy = slices.Compact(first.SentBy)
		distinct = append(distinct, first)
	}
	return distinct
}
