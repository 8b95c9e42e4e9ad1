// Package suggest words the error for a name that is not one of those known.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/jevbench/jevbench/internal/list"
)

// Unknown returns an error that suggests the known name nearest to name, or
// lists them all if none is near. what says what sort of name it is.
func Unknown[Name ~string](what string, name Name, known []Name) error {
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q; there are none", what, name)
	}
	names := list.Map(known, func(k Name) string { return string(k) })
	given := strings.ToLower(string(name))
	nearest, least := "", len(name)/3+2
	for i := range names {
		candidate := strings.ToLower(names[i])
		distance := levenshtein.ComputeDistance(given, candidate)
		if len(given) > 3 && strings.Contains(candidate, given) {
			distance = min(distance, 2)
		}
		if distance < least || distance == least && len(names[i]) < len(nearest) {
			nearest, least = names[i], distance
		}
	}
	if nearest != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, nearest)
	}
	return fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(names, ", "))
}
