package lineup

import (
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

// LabelOf returns the label of an arm of s, without its budget.
func LabelOf(s spec.Spec, role record.Role) record.Label {
	_, s = public.SpecLabel(s).Split("budget")
	label := record.Label{Strategy: s.Name, Spec: s.String(), Role: role}
	// A program with a name is known without its command, so that a baseline still pairs if that changes.
	if s.Name == spec.Exec && s.Has("name") {
		shown := list.Filter(s.Options, func(o spec.Option) bool { return o.Key == "tokens" || o.Key == "drawer" })
		label.Spec = spec.Spec{Name: s.Value("name"), Options: shown}.String()
	}
	return label
}

// askingLabel returns the label of an arm that depends on an asker.
func askingLabel(s spec.Spec, asker *service.Asker) record.Label {
	label := LabelOf(s, record.Pruner)
	label.Asker = &asker.Name
	label.Evidence = &asker.Evidence
	if asker.Evidence == jev.Foreseen {
		label.Role = record.Oracle
	}
	return label
}

// SavedSpec returns the Spec that the arms of s have in a saved run.
func SavedSpec(s spec.Spec) string { return LabelOf(s, "").Public().Spec }
