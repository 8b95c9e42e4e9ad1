package logformat

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
)

// A clineHistory says how Cline shortened the entries of a task before each request.
// The task's own file keeps every entry whole, and two files beside it have the changes.
type clineHistory struct {
	// task is the name of the task's folder, which is its id.
	task string
	// found is set if ui_messages.json was read.
	found bool
	// requests has, at the index of each reply, the request that got it.
	requests []clineRequest
	// edits are in the order in which they were made.
	edits []clineEdit
}

type clineRequest struct {
	// known is set if the files show the view.
	known  bool
	view   clineView
	tokens int
}

// A clineView is how far Cline had shortened the entries.
type clineView struct {
	// deletedEnd is the index of the last entry that was deleted, or 0.
	deletedEnd int
	// edits is the number of edits that had been made.
	edits int
}

// A clinePlace has the index of an entry, and of a block in it.
type clinePlace struct{ entry, block int }

// A clineEdit replaces the text of a block, such as an outdated reading of a file.
type clineEdit struct {
	clinePlace
	time float64
	text string
}

// A clineNotice is an element of ui_messages.json.
type clineNotice struct {
	Time float64       `json:"ts"`
	Say  string        `json:"say"`
	Ask  string        `json:"ask"`
	Text jstext.String `json:"text"`
	// Index is that of the last entry at the time. The first versions have none.
	Index   *int  `json:"conversationHistoryIndex"`
	Deleted []int `json:"conversationHistoryDeletedRange"`
}

// clineEarlyNotices may be shown after a request has started and before Cline has shortened it.
var clineEarlyNotices = []string{
	"checkpoint_created", "hook", "hook_status", "hook_output", "hook_output_stream", "info",
	"api_req_failed", "api_req_retried", "error_retry",
}

const clineTaskFile = "api_conversation_history"

// readClineHistory reads the files beside a task of so many entries. It returns a history even with an error.
func readClineHistory(f *File, entries int) (*clineHistory, error) {
	h := &clineHistory{requests: make([]clineRequest, entries)}
	if f.opener == nil || !strings.HasPrefix(filepath.Base(f.Name), clineTaskFile) {
		return h, nil
	}
	if whole, err := filepath.Abs(f.Name); err == nil {
		h.task = filepath.Base(filepath.Dir(whole))
	}
	var notices []clineNotice
	found, err := readSibling(f, clineTaskFile, "ui_messages", &notices)
	if !found {
		return h, err
	}
	h.found = true
	if _, err := readSibling(f, clineTaskFile, "context_history", (*clineEdits)(&h.edits)); err != nil {
		return h, err
	}
	h.placeRequests(notices)
	// The indices count every entry, and so miss their places after one that was skipped.
	isShortened := slices.ContainsFunc(h.requests, func(r clineRequest) bool { return r.view != clineView{} })
	if isShortened && f.BadLines > 0 {
		return h, errors.New("a malformed message hides which of the others Cline deleted")
	}
	return h, nil
}

// placeRequests takes the view of each request from the first notice that followed its sending.
func (h *clineHistory) placeRequests(notices []clineNotice) {
	var request *clineRequest
	for _, notice := range notices {
		switch {
		case notice.Index == nil:
		case notice.Say == "api_req_started":
			// The user's entry and then the reply are still to be added.
			request = nil
			if reply := *notice.Index + 2; reply >= 0 && reply < len(h.requests) {
				request = &h.requests[reply]
				*request = clineRequest{tokens: notice.promptTokens()}
			}
		case request != nil && !slices.Contains(clineEarlyNotices, cmp.Or(notice.Say, notice.Ask)):
			request.known = true
			request.view.edits = sort.Search(len(h.edits), func(i int) bool { return h.edits[i].time > notice.Time })
			if len(notice.Deleted) == 2 {
				request.view.deletedEnd = notice.Deleted[1]
			}
			request = nil
		}
	}
}

// promptTokens returns the size of the request that the notice announces, or 0.
func (n *clineNotice) promptTokens() int {
	var usage struct {
		Input      int `json:"tokensIn"`
		CacheWrite int `json:"cacheWrites"`
		CacheRead  int `json:"cacheReads"`
	}
	_ = unmarshal(n.Text, &usage) // A request that failed has no size.
	return usage.Input + usage.CacheWrite + usage.CacheRead
}

// clineEdits are the content of context_history.json: [[entry, [kind, [[block, [[time, "text", [text], notes], ...]], ...]]], ...].
type clineEdits []clineEdit

func (edits *clineEdits) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var entries []pair[int, pair[int, []pair[int, [][]jsontext.Value]]]
	if err := json.UnmarshalDecode(dec, &entries); err != nil {
		return err
	}
	for _, entry := range entries {
		for _, b := range entry.second.second {
			for _, update := range b.second {
				edit, err := clineEditOf(update)
				if err != nil {
					return err
				}
				edit.clinePlace = clinePlace{entry: entry.first, block: b.first}
				*edits = append(*edits, edit)
			}
		}
	}
	slices.SortStableFunc(*edits, func(a, b clineEdit) int { return cmp.Compare(a.time, b.time) })
	return nil
}

func clineEditOf(update []jsontext.Value) (clineEdit, error) {
	var edit clineEdit
	var texts [1]jstext.String
	if len(update) < 3 {
		return edit, errors.New("an edit needs a time, a type and a text")
	}
	err := errors.Join(json.Unmarshal(update[0], &edit.time), unmarshal(update[2], &texts))
	edit.text = string(texts[0])
	return edit, err
}

// A pair is a JSON array of two values.
type pair[First, Second any] struct {
	first  First
	second Second
}

func (p *pair[First, Second]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var values [2]jsontext.Value
	if err := json.UnmarshalDecode(dec, &values); err != nil {
		return err
	}
	return errors.Join(json.Unmarshal(values[0], &p.first), unmarshal(values[1], &p.second))
}

// readSibling decodes the JSON file beside f whose name has theirs in the place of own, and reports whether it did.
// A file that is absent is no error. An error is fit to be the reason for a doubt.
func readSibling(f *File, own, theirs string, into any) (bool, error) {
	folder, name := filepath.Split(f.Name)
	// A file with several sessions is not one that Cline wrote.
	if f.opener == nil || !strings.Contains(name, own) || len(f.Sessions) > 0 {
		return false, nil
	}
	name = strings.Replace(name, own, theirs, 1)
	data, err := textfile.Read(filepath.Join(folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil || unmarshal(data, into) != nil {
		return false, fmt.Errorf("%s, which says how Cline shortened its history, cannot be read", name)
	}
	return true, nil
}
