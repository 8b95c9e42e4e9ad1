package corpus

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
)

// eventsFolder is the name of the folder in which both generations keep one file for each event.
const eventsFolder = "events"

var eventName = regexp.MustCompile(`^(?:event-)?(\d+)(?:-.*)?\.json$`)

// isEventCache reports whether a folder holds copies of the events beside it.
func isEventCache(folder string) bool {
	if filepath.Base(folder) != "event_cache" {
		return false
	}
	_, isEvents := eventsSource(filepath.Join(folder, "..", eventsFolder))
	return isEvents
}

// eventsSource returns the source that reads a folder of events as one conversation, if it is one.
func eventsSource(folder string) (source Source, isEvents bool) {
	if filepath.Base(folder) != eventsFolder {
		return source, false
	}
	entries, _ := os.ReadDir(folder) // The walk reports a folder that cannot be read.
	var names []string
	numbers := map[string]int{}
	for _, entry := range entries {
		if match := eventName.FindStringSubmatch(entry.Name()); match != nil && entry.Type().IsRegular() {
			names = append(names, entry.Name())
			numbers[entry.Name()], _ = strconv.Atoi(match[1])
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	if len(names) == 0 {
		return source, false
	}
	first, _ := textfile.Read(filepath.Join(folder, names[0])) // If it cannot be read, each file is tried alone.
	source = fileSource(folder, 0)
	source.Read = func() (*File, error) { return readEvents(folder, names), nil }
	return source, isOpenHandsEvent(fieldsOf(first))
}

// readEvents counts each file as a line.
func readEvents(folder string, names []string) *File {
	f := newFile(folder)
	run := &openHandsRun{session: newSession(f, openHands)}
	for i, name := range names {
		event := &openHandsEvent{}
		data, err := textfile.Read(filepath.Join(folder, name))
		if err = cmp.Or(err, json.Unmarshal(data, event, jstext.Lenient)); err != nil {
			f.badLine(i+1, fmt.Errorf("%s: %w", name, textfile.Describe(err)))
		} else {
			run.read(event, i+1)
		}
	}
	run.end()
	return f
}
