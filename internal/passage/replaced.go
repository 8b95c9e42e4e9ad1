package passage

import (
	"slices"
	"strings"
	"sync"

	"github.com/jevbench/jevbench/internal/effect"
	"github.com/jevbench/jevbench/internal/fact"
)

// distinctive is the length from which a line is unlikely to stand twice in a file, or in two files, by chance.
const distinctive = 20

// changes records what edits and reads have shown about each file, so that older text can be checked against it.
type changes struct {
	ofFile map[string]*fileChanges
	// anyFile has the edits of all files. It is for text whose file is not known, such as the output of a search.
	anyFile fileChanges
}

type fileChanges struct {
	// removed has, for each line that an edit removed, the last call that did so.
	removed map[removedLine]int
	// fragments are the old texts that may be only a part of a line.
	fragments []fragment
	views     []view
}

// A removedLine is a normalised line. One that is not distinctive goes with the line before or after it.
type removedLine struct{ line, neighbour string }

type fragment struct {
	at   int
	text string
}

// A view is a read of a file, or a write of all of it. It has the lines numbered first to last, or the whole file.
type view struct {
	at, first, last int
	isWhole         bool
	has             func(line string) bool
}

func (all *changes) of(file string) *fileChanges {
	if all.ofFile == nil {
		all.ofFile = map[string]*fileChanges{}
	}
	if all.ofFile[file] == nil {
		all.ofFile[file] = &fileChanges{}
	}
	return all.ofFile[file]
}

// add takes in the next call.
func (all *changes) add(c *Call) {
	if !c.Edited && c.Output.File != "" {
		all.of(c.Output.File).addRead(c.Output)
	}
	if !c.Edited {
		return
	}
	for _, file := range c.Files {
		if f := all.of(file.Path); file.Deleted {
			f.views = append(f.views, view{at: c.At, isWhole: true, has: func(string) bool { return false }})
		}
	}
	for i, t := range c.Fields {
		switch {
		case t.Role == Old:
			written := ""
			if i+1 < len(c.Fields) && c.Fields[i+1].Role == New {
				written = c.Fields[i+1].Whole
			} else if i > 0 && c.Fields[i-1].Role == New && len(c.Fields) == len(c.Values) {
				written = c.Fields[i-1].Whole
			}
			all.of(t.File).addEdit(t, written+"\n"+t.context, 1)
			all.anyFile.addEdit(t, written+"\n"+t.context, distinctive)
		case t.Role == New && slices.Contains(c.Files, effect.File{Path: t.File}):
			f := all.of(t.File)
			f.views = append(f.views, view{at: c.At, isWhole: true, has: linesOf(t)})
		}
	}
}

// linesOf returns a test for the normalised lines of a text. It does its work when it is first used.
func linesOf(t *Text) func(string) bool {
	lines := sync.OnceValue(func() map[string]bool {
		lines := make(map[string]bool, t.Len())
		for i := range t.Len() {
			lines[t.content(i)] = true
		}
		return lines
	})
	return func(line string) bool { return lines()[line] }
}

var (
	// notices start the results of reads that show nothing of their file.
	notices = []string{"File unchanged", "Wasted call", "[Old tool result", "[image", "<system-reminder>", "<persisted-output>", "Command running in background"}
	// rangeKeys name the arguments that ask for a part of a file.
	rangeKeys = []string{`"offset":`, `"limit":`, `_line":`, `_range":`, `"pages":`}
)

func (f *fileChanges) addRead(t *Text) {
	const mostLinesRead = 2000 // Hosts cut a read here.
	v := view{at: t.Call.At, has: linesOf(t)}
	for i := 0; i < t.Len() && v.first == 0; i++ {
		v.first = t.Number(i)
	}
	for i := t.Len() - 1; v.first > 0 && v.last == 0; i-- {
		v.last = t.Number(i)
	}
	if v.first == 0 && (t.Len() == 0 || startsWithAny(t.Whole, notices) != "") {
		return
	}
	isPart := slices.ContainsFunc(rangeKeys, func(key string) bool { return strings.Contains(t.Call.Use.Input, key) })
	v.isWhole = !isPart && !t.Call.Files[0].Partial && t.Len() < mostLinesRead
	f.views = append(f.views, v)
}

// addEdit records the lines of an old text that are not in the text that stays, and have at least some length.
func (f *fileChanges) addEdit(old *Text, stays string, leastLength int) {
	if f.removed == nil {
		f.removed = map[removedLine]int{}
	}
	staying := map[string]bool{}
	for line := range strings.Lines(stays) {
		staying[fact.Content(fact.Normalise(line))] = true
	}
	for i := range old.Len() {
		line := old.content(i)
		if len(line) < leastLength || staying[line] {
			continue
		}
		for _, key := range keysOf(old, i, line) {
			f.removed[key] = old.Call.At
		}
		// An old text can start or end inside a line.
		if old.Len() == 1 || len(line) >= distinctive && (i == 0 || i == old.Len()-1) {
			f.fragments = append(f.fragments, fragment{old.Call.At, line})
		}
	}
}

// keysOf returns the keys under which line i of a text would be recorded as removed.
func keysOf(t *Text, i int, line string) []removedLine {
	if len(line) >= distinctive {
		return []removedLine{{line: line}}
	}
	var keys []removedLine
	for _, j := range [...]int{i - 1, i + 1} {
		if 0 <= j && j < t.Len() && t.content(j) != "" {
			keys = append(keys, removedLine{line, t.content(j)})
		}
	}
	return keys
}

// edits reports whether an edit after call at has changed line i of a text.
func (f *fileChanges) edits(at int, t *Text, i int) bool {
	line := t.content(i)
	for _, key := range keysOf(t, i, line) {
		if f.removed[key] > at {
			return true
		}
	}
	for _, part := range slices.Backward(f.fragments) {
		if part.at <= at {
			break
		}
		if strings.Contains(line, part.text) {
			return true
		}
	}
	return false
}

// replaces reports whether a view after call at has taken the place of line i of a text.
func (f *fileChanges) replaces(at int, t *Text, i int) bool {
	number, line := t.Number(i), t.content(i)
	for _, v := range slices.Backward(f.views) {
		if v.at <= at {
			break
		}
		if v.isWhole || number > 0 && v.first <= number && number <= v.last || len(line) >= distinctive && v.has(line) {
			return true
		}
	}
	return false
}

// Replaced reports whether any line of a passage is no longer how things stand: an edit has changed it, a later read or
// write of its file covers it, its command was run again, its own edit failed, or a diff shows it as removed.
func (h *History) Replaced(p Passage) bool {
	t, c := p.Text, p.Text.Call
	switch {
	case c == nil || t.Role == Argument:
		return false
	case t.Role == Old, c.Superseded, (t.Role == New || t.Role == Patch) && !c.Edited:
		return true
	}
	isDiff := t.Role == Patch || p.named != "" && c.RanCommand
	for i := p.Start; i < p.End; i++ {
		if isDiff && strings.HasPrefix(t.Lines(i, i+1), "-") || h.lineReplaced(p, i) {
			return true
		}
	}
	return false
}

func (h *History) lineReplaced(p Passage, i int) bool {
	t := p.Text
	at := t.Call.At
	if t.File != "" {
		f := h.changes.of(t.File)
		return f.edits(at, t, i) || f.replaces(at, t, i)
	}
	if h.changes.anyFile.edits(at, t, i) {
		return true
	}
	isChanged := func(f *fileChanges) bool { return f != nil && (f.edits(at, t, i) || f.lacks(at, t.content(i))) }
	if p.named != "" {
		return !p.IsHeading && isChanged(h.changes.ofFile[h.effects.Resolve(p.named)])
	}
	// A match of a search may name its own file.
	if rest, isMatch := fact.CutPlace(t.Line(i)); isMatch {
		if file := strings.TrimRight(strings.TrimSuffix(t.Line(i), rest), "0123456789:-"); file != "" {
			return isChanged(h.changes.ofFile[h.effects.Resolve(file)])
		}
	}
	return t.Role != Command && slices.ContainsFunc(h.shownBy(t.Call), isChanged)
}

// lacks reports whether the file was seen whole after call at, and no longer had a line.
func (f *fileChanges) lacks(at int, line string) bool {
	return slices.ContainsFunc(f.views, func(v view) bool { return v.at > at && v.isWhole && !v.has(line) })
}

// shownBy returns the changes of the files that a call prints or searches, or that a patch changes.
func (h *History) shownBy(c *Call) []*fileChanges {
	if c.shown == nil {
		c.shown = []*fileChanges{}
		paths := c.Paths()
		for _, t := range c.Fields {
			if t.Role == Argument && t.Key == "path" {
				paths = append(paths, t.Whole)
			}
			for program := range programs(t.Whole) {
				if t.Role == Command && showsFiles(program) {
					paths = append(paths, strings.Fields(program)...)
				}
			}
		}
		for _, path := range paths {
			if f := h.changes.ofFile[h.effects.Resolve(strings.Trim(path, `'"`))]; f != nil {
				c.shown = append(c.shown, f)
			}
		}
	}
	return c.shown
}
