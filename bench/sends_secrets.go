package bench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/transcript"
)

// A SecretPlace says where a secret was first recognised in a transcript. It holds nothing of the value.
type SecretPlace struct {
	// Path is the file's. If [Runner.Public] is set, it is the transcript's public name.
	Path string `json:"path"`
	Place
	// Kind is a word such as "password", or the id of a rule of gitleaks.
	Kind string `json:"kind"`
	// SentBy names the systems that would send the secret, whole or in part, in alphabetical order.
	SentBy []string `json:"sent_by"`
}

// A locatedSecret is one in the past of a case. Its value tells it from those of other cases.
type locatedSecret struct {
	SecretPlace
	value string
}

// locateSecrets returns the secrets that a redactor found in messages, by their numbers.
func locateSecrets(messages []transcript.Message, redactor *redact.Redactor) (secrets []locatedSecret) {
	if len(redactor.Secrets) == 0 {
		return nil
	}
	pieces := slices.Collect(transcript.Pieces(messages))
	for _, secret := range redactor.Secrets {
		// Those that this past does not give away come last, and have no place in it.
		if secret.Text < 0 {
			break
		}
		at := SecretPlace{Place: place(messages, pieces[secret.Text]), Kind: string(secret.Kind)}
		secrets = append(secrets, locatedSecret{at, secret.Value})
	}
	return secrets
}

// secretPlaces returns one place for each value among the secrets of a transcript's cases, in the order of the file.
func (r *Runner) secretPlaces(t *Transcript, secrets []locatedSecret) (places []SecretPlace) {
	slices.SortStableFunc(secrets, func(a, b locatedSecret) int { return cmp.Compare(a.Line, b.Line) })
	indexOf := map[string]int{}
	for _, secret := range secrets {
		i, seen := indexOf[secret.value]
		if !seen {
			i = len(places)
			indexOf[secret.value] = i
			places = append(places, r.secretPlace(t, secret))
		}
		senders := slices.Concat(places[i].SentBy, secret.SentBy)
		slices.Sort(senders)
		places[i].SentBy = slices.Compact(senders)
	}
	return places
}

func (r *Runner) secretPlace(t *Transcript, secret locatedSecret) SecretPlace {
	at := SecretPlace{Path: t.path, Place: secret.Place, Kind: secret.Kind}
	if r.Public {
		at.Path = t.Name
		// A tool's name may be private too, so "Read result" becomes "result".
		at.What = at.What[strings.LastIndexByte(at.What, ' ')+1:]
	}
	return at
}
