// Package version tells which jevbench a program was built with.
package version

import "runtime/debug"

const module = "github.com/jevbench/jevbench"

// String returns the version of the module.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
