package lineup

import "github.com/jevbench/jevbench/internal/spec"

// SavedSpec returns the Spec that the arms of s have in a saved run.
func SavedSpec(s spec.Spec) string {
	if s.Name == spec.Exec && s.Has("name") {
		return nameWithSize(s.Value("name"), s)
	}
	return LabelOf(s, "").Public().Spec
}
