package public

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/spec"
)

// A spec or an asker is hidden in two steps. Its label, which the user's own terminal shows, has
// no private path, URL or secret. Its saved form also has a hash in place of each name.

func namesFile(o spec.Option) bool {
	return o.Key == "wording" || o.Key == "weights" || o.Key == "replay"
}

// isOurs reports whether an option takes only words of ours, or a name that is meant to be shown.
func isOurs(o spec.Option) bool { return o.Key == "tokens" || o.Key == "messages" || o.Key == "name" }

// SpecLabel returns a spec as its label has it.
func SpecLabel(s spec.Spec) spec.Spec {
	s.Options = slices.Clone(s.Options)
	for i, o := range s.Options {
		switch {
		case namesFile(o):
			s.Options[i].Value = withoutPrivateFolders(o.Value)
		case o.Key == "url" && !strings.HasPrefix(o.Value, markStart):
			s.Options[i].Value = mark(o.Value)
		default:
			s.Options[i].Value = withoutPrivateText(o.Value)
		}
	}
	return s
}

// Spec returns a spec as a saved run has it.
func Spec(s spec.Spec) spec.Spec {
	s = SpecLabel(s)
	for i, o := range s.Options {
		if namesFile(o) {
			s.Options[i].Value = Path(o.Value)
		} else if !isOurs(o) {
			s.Options[i].Value = privacy.Text(o.Value)
		}
	}
	return s
}

// HidesValue reports whether a saved spec cannot be run as it stands. A hidden file does not count, since it can be found again.
func HidesValue(s spec.Spec) bool {
	return slices.ContainsFunc(s.Options, func(o spec.Option) bool { return !namesFile(o) && IsHidden(o.Value) })
}

// Strategy is [Spec] for the value of --strategy.
func Strategy(text string) string {
	s := spec.Parse(text)
	if s.Err != nil {
		return Text(text)
	}
	return Spec(s).String()
}

// Model is [Spec] for the value of --reader or --fallback.
func Model(text string) string {
	s := spec.ParseModel(text)
	if s.Err != nil || text == "" {
		return Text(text)
	}
	return strings.TrimPrefix(Spec(s).String(), s.Name+":")
}

// AskerLabel returns an asker's name as its label has it.
func AskerLabel(name string) string {
	if path, replays := strings.CutPrefix(name, spec.ReplayPrefix); replays {
		return spec.ReplayPrefix + withoutPrivateFolders(path)
	}
	return name
}

// Asker returns an asker's name as a saved run has it.
func Asker(name string) string {
	if path, replays := strings.CutPrefix(AskerLabel(name), spec.ReplayPrefix); replays {
		return spec.ReplayPrefix + Path(path)
	}
	return name
}
