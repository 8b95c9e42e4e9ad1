package logformat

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

// EventsFolder is the name of the folder in which both generations of OpenHands keep one file for each event.
const EventsFolder = "events"

var eventName = regexp.MustCompile(`^(?:event-)?(\d+)(?:-.*)?\.json$`)

// IsEventCache reports whether a folder holds copies of the events beside it.
func IsEventCache(folder string) bool {
	if filepath.Base(folder) != "event_cache" {
		return false
	}
	return EventFiles(filepath.Join(folder, "..", EventsFolder)) != nil
}

// EventFiles returns, in order, the names of the files in a folder of events, or nil if it is not one.
func EventFiles(folder string) []string {
	if filepath.Base(folder) != EventsFolder {
		return nil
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
		return nil
	}
	first, _ := textfile.Read(filepath.Join(folder, names[0])) // If it cannot be read, each file is tried alone.
	if !isOpenHandsEvent(fieldsOf(first)) {
		return nil
	}
	return names
}

// ReadEvents reads the files that [EventFiles] named as one conversation. It counts each file as a line.
func ReadEvents(folder string, names []string) (*File, error) {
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
	return f.finish(nil)
}
