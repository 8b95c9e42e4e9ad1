package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A document is a JSON text, which may have comments and trailing commas. Its methods
// return a new text in which no byte has changed but those of the edit.
type document struct {
	text string
	root *hujson.Value
}

const blanks = " \t\r\n"

func parseDocument(text string) (document, error) {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return document{}, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return document{text, &root}, nil
}

// An item is a member of an object or an element of an array.
type item struct {
	// first is a member's name, and otherwise the same as value.
	first, value *hujson.Value
}

// itemsOf returns nil for a value that is no object or array, and for nil.
func itemsOf(v *hujson.Value) (items []item) {
	if v == nil {
		return nil
	}
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			items = append(items, item{&container.Members[i].Name, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, item{&container.Elements[i], &container.Elements[i]})
		}
	}
	return items
}

// member returns the value that has a name in an object, or nil. If the name is repeated, the last counts, as in JavaScript.
func member(object *hujson.Value, name string) *hujson.Value {
	for _, it := range slices.Backward(itemsOf(object)) {
		if it.first != it.value && stringOf(it.first) == name {
			return it.value
		}
	}
	return nil
}

// stringOf returns "" for a value that is no string, and for nil.
func stringOf(v *hujson.Value) string {
	if v == nil || v.Value.Kind() != '"' {
		return ""
	}
	return v.Value.(hujson.Literal).String()
}

func (d document) textOf(v *hujson.Value) string { return d.text[v.StartOffset:v.EndOffset] }

func (d document) lineOf(v *hujson.Value) int { return 1 + strings.Count(d.text[:v.StartOffset], "\n") }

// indentOf returns the indentation of the line on which a value starts.
func (d document) indentOf(v *hujson.Value) string {
	line := d.text[strings.LastIndexByte(d.text[:v.StartOffset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// commaAfter returns the position of the comma that follows a value, or -1.
func (d document) commaAfter(v *hujson.Value) int {
	if at := v.EndOffset + len(v.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

func (d document) replace(v *hujson.Value, text string) string {
	return d.text[:v.StartOffset] + text + d.text[v.EndOffset:]
}

// appendItem adds an item at the end of a container, laid out like the rest. value is compact JSON. name is empty in an array.
func (d document) appendItem(container *hujson.Value, name, value string) (string, error) {
	items := itemsOf(container)
	closer := container.EndOffset - 1
	// The item goes after any comment on the last one.
	at := len(strings.TrimRight(d.text[:closer], blanks))
	layout := d.layoutOf(container)
	added, err := layout.format(name, value)
	if err != nil {
		return "", err
	}
	if len(items) == 0 {
		if layout.newline != "" && !strings.Contains(d.text[at:closer], "\n") {
			return d.text[:at] + added + layout.newline + d.indentOf(container) + d.text[closer:], nil
		}
		return d.text[:at] + added + d.text[at:], nil
	}
	last := items[len(items)-1].value
	if d.commaAfter(last) >= 0 {
		return d.text[:at] + added + "," + d.text[at:], nil
	}
	return d.text[:last.EndOffset] + "," + d.text[last.EndOffset:at] + added + d.text[at:], nil
}

// deleteItem takes the item that has a value out of its container. It undoes appendItem, unless the container was empty.
func (d document) deleteItem(container, value *hujson.Value) string {
	items := itemsOf(container)
	i := slices.IndexFunc(items, func(it item) bool { return it.value == value })
	first := items[i].first
	before := d.text[:first.StartOffset]
	after := d.text[value.EndOffset:]
	if comma := d.commaAfter(value); comma >= 0 {
		after = d.text[value.EndOffset:comma] + d.text[comma+1:]
	} else if i > 0 {
		comma = d.commaAfter(items[i-1].value)
		before = before[:comma] + before[comma+1:]
	}
	// The line break that ends a comment must stay, unless another follows.
	restOfLine, _, _ := strings.Cut(after, "\n")
	if !endsWithLineComment(first.BeforeExtra) || strings.Trim(restOfLine, blanks) == "" {
		before = strings.TrimRight(before, blanks)
	}
	return before + after
}

func endsWithLineComment(extra hujson.Extra) bool {
	// Such a comment is not valid without its line break.
	return !hujson.Extra(bytes.TrimRight(extra, blanks)).IsValid()
}

// A layout is how the items of a container are written. The zero value puts them all on one line.
type layout struct {
	// indent is that of an item, and step what each level inside it adds.
	newline, indent, step string
}

func (d document) layoutOf(container *hujson.Value) layout {
	// An empty container shows no layout of its own.
	example := container
	if len(itemsOf(container)) == 0 {
		example = d.root
	}
	if len(itemsOf(example)) > 0 && !strings.Contains(d.textOf(example), "\n") {
		return layout{}
	}
	l := layout{newline: "\n", step: "  "}
	if strings.Contains(d.text, "\r\n") {
		l.newline = "\r\n"
	}
	if top := itemsOf(d.root); len(top) > 0 {
		l.step = strings.TrimPrefix(d.indentOf(top[0].first), d.indentOf(d.root))
	}
	l.indent = d.indentOf(container) + l.step
	if items := itemsOf(container); len(items) > 0 {
		l.indent = d.indentOf(items[len(items)-1].first)
	}
	return l
}

// format returns an item with the space that goes before it.
func (l layout) format(name, value string) (string, error) {
	label := ""
	if name != "" {
		label = string(hujson.String(name)) + ":"
	}
	if l.newline == "" {
		return label + value, nil
	}
	if label != "" {
		label += " "
	}
	var indented bytes.Buffer
	err := json.Indent(&indented, []byte(value), l.indent, l.step)
	return l.newline + l.indent + label + strings.ReplaceAll(indented.String(), "\n", l.newline), err
}
