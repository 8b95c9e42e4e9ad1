package logformat

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/internal/textfile"
)

// EventsFolder is the name of the folder in which both generations of OpenHands keep one file for each event.
const EventsFolder = "events"

var eventName = regexp.MustCompile(`^(?:event-)?(\d+)(?:-.*)?\.json$`)

// IsEventCache reports whether a folder holds copies of the events beside it.
func IsEventCache(folder string) bool {
	return filepath.Base(folder) == "event_cache" && EventFiles(filepath.Join(folder, "..", EventsFolder)) != nil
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
	run := newOpenHandsRun(newSession(f, openHands))
	run.identify(folder)
	for i, name := range names {
		event := &openHandsEvent{}
		data, err := textfile.Read(filepath.Join(folder, name))
		if err := cmp.Or(err, unmarshal(data, event)); err != nil {
			f.badLine(i+1, fmt.Errorf("%s: %w", name, textfile.Describe(err)))
		} else {
			run.note(event, i+1)
		}
	}
	run.play()
	run.end()
	return f.finish(nil)
}

// An sdkState is the file that the SDK keeps beside a folder of events.
type sdkState struct {
	ID    string `json:"id"`
	Stats struct {
		ByUse map[string]openHandsMetrics `json:"usage_to_metrics"`
	} `json:"stats"`
}

// readSDKState returns what can be read of a conversation's state. The events can do without it.
func readSDKState(conversation string) (state sdkState) {
	path := filepath.Join(conversation, "base_state.json")
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		data, _ := textfile.Read(path)
		_ = unmarshal(data, &state)
	}
	return state
}

// identify takes the conversation's id, its parent's and the sizes of its requests from around its folder of events.
// A subagent's conversation lies in PARENT/subagents, and a classic one in sessions/ID.
func (r *openHandsRun) identify(events string) {
	events, _ = filepath.Abs(events) // Without a working directory they stay unknown.
	conversation := filepath.Dir(events)
	state := readSDKState(conversation)
	r.transcript.Session = state.ID
	for _, metrics := range state.Stats.ByUse {
		r.noteUsage(&metrics)
	}
	switch above := filepath.Dir(conversation); filepath.Base(above) {
	case "subagents":
		r.transcript.Parent = readSDKState(filepath.Dir(above)).ID
	case "sessions":
		r.transcript.Session = cmp.Or(state.ID, filepath.Base(conversation))
	}
}
