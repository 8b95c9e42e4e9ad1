package scan

import (
	"fmt"

	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/record"
)

// Reread opens a saved run's corpus and quiz, and none of its strategies or askers. The paths and quiz of named take the place of the run's.
func Reread(run *record.Run, named record.Config) (*Scanner, error) {
	if method := run.Manifest.Method; method != record.MethodVersion {
		return nil, fmt.Errorf("jevbench made the run by version %d of its method, and cannot find the same facts again", method)
	}
	saved := run.Manifest.Config
	saved.Askers = nil
	saved.Model = ""
	u := setup{
		config: record.Config{Paths: named.Paths, Quiz: named.Quiz},
		// With no strategy at all, the defaults would be opened.
		strategies: []spec.Spec{spec.Parse("none")},
		saved:      run.Locations,
	}
	if err := u.inherit(saved, nil); err != nil {
		return nil, err
	}
	return u.open(service.DefaultAccess())
}
