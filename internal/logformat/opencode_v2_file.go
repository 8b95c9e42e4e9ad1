package logformat

import (
	"cmp"
	"encoding/base64"
	"net/url"
)

// An openCodeFile is attached to a prompt in OpenCode 2.
type openCodeFile struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	MIME        string `json:"mime"`
	Source      struct {
		URI string `json:"uri"`
	} `json:"source"`
	// Data is the content in base64. A database may keep that in another table, and give a URI in its place.
	Data string `json:"data"`
	URI  string `json:"uri"`
}

const openCodeTextMIME, openCodeFolderMIME = "text/plain", "application/x-directory"

func (f *openCodeFile) name() string { return cmp.Or(f.Name, f.Source.URI, "inline attachment") }

// text returns a text file, or a folder's listing, as the model is shown it.
func (f *openCodeFile) text() (text string, readable bool) {
	if f.MIME != openCodeTextMIME && f.MIME != openCodeFolderMIME || f.URI != "" {
		return "", false
	}
	data, err := base64.StdEncoding.DecodeString(f.Data)
	if err != nil {
		return "", false
	}
	text = "\n\nAttached file: " + f.name()
	if f.MIME == openCodeFolderMIME {
		text = "\n\nAttached directory: " + cmp.Or(f.path(), f.name())
	}
	if f.Description != "" {
		text += "\nDescription: " + f.Description
	}
	if len(data) > 0 || f.MIME == openCodeTextMIME {
		text += "\n\n" + string(data)
	}
	return text, true
}

// path is where the file came from, or "" if that was not the disk.
func (f *openCodeFile) path() string {
	source, err := url.Parse(f.Source.URI)
	if err != nil || source.Scheme != "file" {
		return ""
	}
	return source.Path
}
