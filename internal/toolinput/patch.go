package toolinput

import (
	"regexp"
	"strings"
)

const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
)

// A File is one that a patch changes. A file that is moved counts under both of its paths.
type File struct {
	Path string
	// Added is set if the patch creates the file, and so holds all its text.
	Added bool
	// Deleted is set if the patch deletes it.
	Deleted bool
}

// HasPatch reports whether a text has a patch in it.
func HasPatch(text string) bool { return strings.Contains(text, beginPatch) }

func isPatch(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), beginPatch) }

// A hunk is one change to a file, without the marks that start its lines.
type hunk struct {
	// old has the lines that must be in the file already: the removed ones and their context.
	old            strings.Builder
	context, added strings.Builder
}

// addPatch adds the files of a patch, and its hunks as fields.
func (c *Contents) addPatch(patch string) {
	var h hunk
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "***"):
			c.endHunk(&h)
			c.addHeader(line)
		case strings.HasPrefix(line, "@@"):
			c.endHunk(&h)
			// What follows the mark is a line of the file, which places the hunk.
			if anchor := line[len("@@"):]; strings.TrimSpace(anchor) != "" {
				h.old.WriteString(anchor)
				h.context.WriteString(anchor)
			}
		case line[0] == ' ':
			h.old.WriteString(line[1:])
			h.context.WriteString(line[1:])
		case line[0] == '-':
			h.old.WriteString(line[1:])
		case line[0] == '+':
			h.added.WriteString(line[1:])
		}
	}
	c.endHunk(&h)
}

func (c *Contents) addHeader(line string) {
	action, path, _ := strings.Cut(strings.TrimPrefix(line, "*** "), ":")
	switch action {
	case "Add File", "Update File", "Delete File", "Move to":
		path = strings.TrimSpace(path)
		c.Patched = append(c.Patched, File{Path: path, Added: action == "Add File", Deleted: action == "Delete File"})
		c.Fields = append(c.Fields, Field{Key: "path", Text: path})
	}
}

// endHunk adds the texts of h as fields, and empties it.
func (c *Contents) endHunk(h *hunk) {
	if h.old.Len() > 0 {
		c.Fields = append(c.Fields, Field{Key: "old", Text: h.old.String(), Context: h.context.String()})
	}
	if h.added.Len() > 0 {
		c.Fields = append(c.Fields, Field{Key: "new", Text: h.added.String()})
	}
	*h = hunk{}
}

// The lines that open, divide and close a block of Cline's replace_in_file.
var (
	searchMark  = regexp.MustCompile(`^[-<]{3,} SEARCH>?\s*$`)
	dividerMark = regexp.MustCompile(`^={3,}\s*$`)
	replaceMark = regexp.MustCompile(`^[+>]{3,} REPLACE>?\s*$`)
)

func isReplacement(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return searchMark.MatchString(first)
}

// addReplacement adds each block of SEARCH and REPLACE lines as a hunk.
func (c *Contents) addReplacement(blocks string) {
	var h hunk
	side := &h.old
	for line := range strings.Lines(blocks) {
		switch {
		case searchMark.MatchString(line), replaceMark.MatchString(line):
			c.endHunk(&h)
			side = &h.old
		case dividerMark.MatchString(line) && side == &h.old:
			side = &h.added
		default:
			side.WriteString(line)
		}
	}
	c.endHunk(&h)
}
