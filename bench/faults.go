package bench

import (
	"slices"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/risk"
)

// A faultCount totals some flags over the records of an arm.
type faultCount struct {
	flags  []*risk.Flag
	counts risk.Counts
	// decided has what the engine did with the calls of every case.
	decided prune.Stats
}

func newFaultCount(flags ...*risk.Flag) *faultCount {
	return &faultCount{flags: flags, counts: risk.Counts{}}
}

func (f *faultCount) add(r *Record) {
	for _, flag := range f.flags {
		f.counts.Add(flag, r.Risks[flag.Name])
	}
	if e, d := r.Engine, &f.decided; e != nil {
		d.Kept, d.ResultsDropped, d.CallsDropped = d.Kept+e.Kept, d.ResultsDropped+e.ResultsDropped, d.CallsDropped+e.CallsDropped
	}
}

// total ends the count.
func (f *faultCount) total(label *Label) risk.Counts {
	for _, finding := range label.unusedOutcomes(&f.decided) {
		if slices.Contains(f.flags, finding.Flag) {
			f.counts.Add(finding.Flag, finding.Size)
		}
	}
	return f.counts
}

// checkedFlags returns the flags that were checked when the run was made, or none if v is empty.
func (v view) checkedFlags() []*risk.Flag {
	if len(v) == 0 || len(v[0]) == 0 {
		return nil
	}
	return v[0][0].flags
}

// countFaults returns nil if the run did not check the flag.
func (col column) countFaults(label *Label, flag *risk.Flag) *float64 {
	faults := newFaultCount(flag)
	for _, entries := range col {
		for _, e := range entries {
			if !slices.Contains(e.flags, flag) {
				return nil
			}
			faults.add(e.record)
		}
	}
	return new(float64(faults.total(label)[flag.Name]))
}

// unusedOutcomes applies only to a threshold. Under a budget the scale of the scores does not matter,
// and with a drawer there is no difference between cut and deleted.
func (l *Label) unusedOutcomes(decided ...*prune.Stats) []risk.Finding {
	if l.Budget != nil || engine.Variant(l.Strategy).HasPreviews() {
		return nil
	}
	return risk.UnusedOutcomes(decided...)
}
