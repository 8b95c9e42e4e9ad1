package toolinput

import (
	"regexp"
	"strings"
)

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
