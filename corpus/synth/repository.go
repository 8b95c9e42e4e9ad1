package synth

import (
	"slices"
	"strings"
)

// A module is a folder of source files. Searches and test runs cover one
// module, so their cost does not grow with the repository.
type module struct {
	name, dir string
	files     []*file
	functions []*function
}

// A file is some imports and a type, followed by functions on that type.
type file struct {
	module     *module
	name, path string
	// subject is the type, and argument is what the functions call their value of it.
	subject, argument string
	// members are the fields of the type.
	members   []string
	functions []*function
	// lines is the whole file. It shares its lines with the functions' blocks.
	lines block
	// hunks are the changes since the last commit.
	hunks []hunk
}

// A function's first block opens it, its last closes it, and each other is one
// statement, so an edit that swaps whole blocks leaves well-formed code.
type function struct {
	file   *file
	name   string
	blocks []block
	// start is the index of its first line in the file.
	start int
	// known is set once the agent has read or written it.
	known bool
}

type block []*line

type line struct {
	text string
	// shown counts the calls that quote the line.
	shown int
}

func newBlock(text string) (b block) {
	for text := range strings.SplitSeq(text, "\n") {
		b = append(b, &line{text: text})
	}
	return b
}

// size is the length of b with a line break after each line, in bytes.
func (b block) size() int {
	n := len(b)
	for _, l := range b {
		n += len(l.text)
	}
	return n
}

// show returns the text of b, and notes that a call quotes it.
func (b block) show() string {
	texts := make([]string, len(b))
	for i, l := range b {
		l.shown++
		texts[i] = l.text
	}
	return strings.Join(texts, "\n")
}

// count returns how many times the text of part occurs in b.
func (b block) count(part block) int {
	n := 0
	for i := range len(b) - len(part) + 1 {
		if slices.EqualFunc(b[i:i+len(part)], part, func(x, y *line) bool { return strings.Contains(x.text, y.text) }) {
			n++
		}
	}
	return n
}

// offset returns the index in the file at which block i starts.
func (fn *function) offset(i int) int {
	n := fn.start
	for _, b := range fn.blocks[:i] {
		n += len(b)
	}
	return n
}

func (fn *function) end() int { return fn.offset(len(fn.blocks)) }

// span returns a copy of the lines of blocks from to to, which later edits leave alone.
func (fn *function) span(from, to int) block { return slices.Concat(fn.blocks[from:to]...) }

// replace puts statements in the place of blocks from to to.
func (fn *function) replace(from, to int, statements []block) {
	f := fn.file
	oldLength := len(f.lines)
	f.lines = slices.Replace(f.lines, fn.offset(from), fn.offset(to), slices.Concat(statements...)...)
	fn.blocks = slices.Replace(fn.blocks, from, to, statements...)
	for _, later := range f.functions[slices.Index(f.functions, fn)+1:] {
		later.start += len(f.lines) - oldLength
	}
}

func (w *writer) newModule() *module {
	m := &module{name: w.text("module.name")}
	w.set("module", m.name)
	m.dir = w.text("module.dir")
	for range w.between(3, 6) {
		w.addFile(m, w.heavyTailed(2, 40), func() string {
			if len(m.functions) == 0 {
				return w.text("function.name")
			}
			return pick(w.chooser, m.functions).name
		})
	}
	return m
}

// addFile gives m a new file, whose functions call those that callee names.
func (w *writer) addFile(m *module, functions int, callee func() string) *file {
	f := &file{module: m, argument: w.text("noun")}
	w.set("arg", f.argument)
	f.name, f.subject = w.text("file.name"), w.text("type.name")
	f.path = m.dir + "/" + f.name
	w.set("type", f.subject)
	var declarations string
	for range w.between(4, 7) {
		if member := w.text("field"); !slices.Contains(f.members, member) {
			w.set("member", member)
			f.members = append(f.members, member)
			declarations += w.text("code.member")
		}
	}
	w.set("members", declarations)
	w.enter(f, callee)
	f.lines = newBlock(w.text("code.head"))
	for range functions {
		fn := &function{file: f, name: w.text("function.name"), start: len(f.lines)}
		w.set("name", fn.name)
		fn.blocks = slices.Concat(w.code("code.open", 1), w.code("code.statement", w.between(2, 5)), w.code("code.close", 1))
		f.lines = append(f.lines, slices.Concat(fn.blocks...)...)
		f.functions = append(f.functions, fn)
		m.functions = append(m.functions, fn)
	}
	m.files = append(m.files, f)
	return f
}

// enter makes the code that is written next belong in f.
func (w *writer) enter(f *file, callee func() string) {
	w.set("arg", f.argument)
	w.define("member", func() string { return pick(w.chooser, f.members) })
	w.define("callee", callee)
}

// code writes n blocks by one rule.
func (w *writer) code(rule string, n int) []block {
	blocks := make([]block, n)
	for i := range blocks {
		blocks[i] = newBlock(w.text(rule))
	}
	return blocks
}
