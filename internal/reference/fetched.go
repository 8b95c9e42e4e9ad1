package reference

import "strings"

// Fetched returns the name in the reference folder of the file that `corpus fetch` saves under name.
func Fetched(name string) string {
	if strings.HasPrefix(name, "sessions/") {
		return name
	}
	return "corpus/" + name
}
