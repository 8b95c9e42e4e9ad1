package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/bench"
)

// floorReason says why at-risk recall is missing. It goes before a list of arms.
const floorReason = "At-risk recall is not given where prose or a pinned call was changed: "

// floorNotes name the rows that have no at-risk recall because they changed the floor.
func floorNotes(rows []bench.Row, l legend) []string {
	var changes []string
	for _, row := range rows {
		if row.ChangedFloor > 0 {
			changes = append(changes, fmt.Sprintf("%s in %s of %s", l.name(&row.Label), count(row.ChangedFloor), plural(row.Cases, "case")))
		}
	}
	if changes == nil {
		return nil
	}
	return []string{floorReason + strings.Join(changes, "; ") + "."}
}

// frontierFloorNotes also say what the rows' differences are in, if that is not at-risk recall.
func frontierFloorNotes(rows []bench.Row, l legend) []string {
	notes := floorNotes(rows, l)
	if notes != nil && slices.ContainsFunc(rows, func(row bench.Row) bool { return row.Versus != nil && !row.Versus.AtRisk }) {
		notes[0] += " A comparison with such a row covers all facts."
	}
	return notes
}

// gateFloorNotes are the same for a gate, which needs the figure from both runs.
func gateFloorNotes(arms []bench.GatedArm, l legend) []string {
	var changes []string
	for _, arm := range arms {
		if cases := arm.Figures[bench.ChangedFloor]; cases != [2]float64{} {
			changes = append(changes, fmt.Sprintf("%s in %s (baseline: %s)", l.name(&arm.Label), plural(int(cases[1]), "case"), count(int(cases[0]))))
		}
	}
	if changes == nil {
		return nil
	}
	return []string{floorReason + strings.Join(changes, "; ") + "."}
}
