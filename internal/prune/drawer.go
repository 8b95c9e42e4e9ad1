package prune

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/transcript"
)

// A DrawerFile is one that the plugin would write. The engine writes none.
type DrawerFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func drawerRoot(o *engine.Options) string { return strings.TrimRight(o.DrawerDir, `/\`) + "/" }

var unsafeInName = regexp.MustCompile(`[^-0-9A-Za-z]+`)

// drawerPath returns the file of a call. As in JavaScript, each unsafe UTF-16 unit of the tool's name becomes an underscore.
func drawerPath(o *engine.Options, call *Call) string {
	tool := unsafeInName.ReplaceAllStringFunc(call.Use.Tool, func(unsafe string) string { return strings.Repeat("_", jstext.Len(unsafe)) })
	return drawerRoot(o) + o.DrawerFolder + "/" + call.Name + "-" + tool + ".txt"
}

// DrawerLabel returns what stands for a result that is moved to the drawer.
func DrawerLabel(o *engine.Options, call *Call) string {
	return o.Wording.Fill("label", "chars", strconv.Itoa(call.Chars), "path", drawerPath(o, call))
}

func moveToDrawer(o *engine.Options, call *Call) pairing.Change {
	return pairing.Change{Result: func(result transcript.ToolResult) (transcript.ToolResult, bool) {
		result.Text = DrawerLabel(o, call)
		result.Extra = ""
		return result, true
	}}
}

// Drawer returns the files of the calls that were moved, with their index, or none if no call was.
func (r *Result) Drawer(o *engine.Options) (files []DrawerFile) {
	if len(r.Moved) == 0 {
		return nil
	}
	w := o.Wording
	var index strings.Builder
	for _, call := range r.Moved {
		path := drawerPath(o, call)
		use := call.Use
		files = append(files, DrawerFile{path, w.Fill("drawerFile", "tool", use.Tool, "input", use.Input, "text", call.Result.Text)})
		index.WriteString(w.Fill("indexLine", "path", path, "tool", use.Tool, "input", jstext.First(use.Input, 200)))
	}
	files = append(files, DrawerFile{drawerRoot(o) + o.DrawerFolder + "/INDEX.md", w.Fill("indexHeader") + index.String()})
	at := 0
	if o.Variant == engine.Plus2Q {
		at = len(files)
	}
	return slices.Insert(files, at, DrawerFile{drawerRoot(o) + ".gitignore", w.Fill("gitignore")})
}
