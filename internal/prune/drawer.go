package prune

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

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

func drawerPath(o *engine.Options, call *Call) string {
	var tool strings.Builder
	for rest := call.Use.Tool; rest != ""; {
		r, size := jstext.DecodeRune(rest)
		if rest = rest[size:]; r == '-' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' {
			tool.WriteRune(r)
		} else {
			tool.WriteString("__"[:max(utf16.RuneLen(r), 1)])
		}
	}
	return drawerRoot(o) + o.DrawerFolder + "/" + call.Name + "-" + tool.String() + ".txt"
}

// DrawerLabel returns what stands for a result that is moved to the drawer.
func DrawerLabel(o *engine.Options, call *Call) string {
	return o.Wording.Fill("label", "chars", strconv.Itoa(call.Chars), "path", drawerPath(o, call))
}

func filing(o *engine.Options, call *Call) pairing.Change {
	return pairing.Change{Result: func(result transcript.ToolResult) (transcript.ToolResult, bool) {
		result.Text, result.Extra = DrawerLabel(o, call), ""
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
		path, use := drawerPath(o, call), call.Use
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
