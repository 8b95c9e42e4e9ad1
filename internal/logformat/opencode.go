package logformat

import (
	"bufio"
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
)

// openCode names the format of OpenCode's exports and of its database, in versions 1 and 2.
const openCode = "opencode"

// openCodeInfo is what OpenCode stores about a session besides its messages.
type openCodeInfo struct {
	ID string `json:"id"`
	// Parent is set for a subagent. A fork has none, and holds its own copy of the earlier messages.
	Parent string `json:"parentID"`
	// Version 2 gives the directory under Location.
	Directory string `json:"directory"`
	Location  struct {
		Directory string `json:"directory"`
	} `json:"location"`
	// Revert is where the user has gone back to. OpenCode deletes what follows at the next prompt.
	Revert struct {
		Message string `json:"messageID"`
		Part    string `json:"partID"`
	} `json:"revert"`
}

func (info *openCodeInfo) directory() string { return cmp.Or(info.Directory, info.Location.Directory) }

// describe fills in what the transcript says of the session as a whole.
func (info *openCodeInfo) describe(s *session) {
	s.transcript.Session = info.ID
	s.transcript.Parent = info.Parent
	s.transcript.Project = info.directory()
}

// openCodeTokens is the usage of one request.
type openCodeTokens struct {
	Input int `json:"input"`
	Cache struct {
		Read  int `json:"read"`
		Write int `json:"write"`
	} `json:"cache"`
}

func (t openCodeTokens) prompt() int { return t.Input + t.Cache.Read + t.Cache.Write }

// openCodeExit is a shell command's exit code. A command that failed still has the status "completed".
type openCodeExit struct {
	Exit jstext.JSON `json:"exit"`
}

func (e openCodeExit) failed() bool {
	return !slices.Contains([]jstext.JSON{"", "0", "null"}, e.Exit)
}

func isOpenCode(d *document) bool { return isOpenCode1(d) || isOpenCode2(d) }

func isOpenCode1(d *document) bool { return d.has("info") && d.first("messages").has("info", "parts") }

func isOpenCode2(d *document) bool {
	info := fieldsOf(d.value("info"))
	if !strings.HasPrefix(info["id"], "ses") || !d.has("messages") {
		return false
	}
	first := d.first("messages")
	if len(first) == 0 {
		return info.has("projectID")
	}
	return strings.HasPrefix(first["id"], "msg_") && first.has("type")
}

// readOpenCode reads what `opencode export` prints, or `opencode session export` in version 2.
func readOpenCode(d *document, s *session) {
	var info openCodeInfo
	_ = unmarshal(d.value("info"), &info) // The messages can do without it.
	if strings.Contains(info.directory(), "[redacted:session-directory:") {
		d.file.NotSession = "it was exported with --sanitize, which removes the text"
		return
	}
	if isOpenCode1(d) {
		var messages []*openCode1Message
		eachElement(d, "messages", s, func(m *openCode1Message) {
			m.line = s.line
			messages = append(messages, m)
		})
		readOpenCode1(s, &info, messages)
		return
	}
	var messages []*openCode2Message
	eachElement(d, "messages", s, func(m *openCode2Message) {
		m.line = s.line
		messages = append(messages, m)
	})
	readOpenCode2(s, &info, messages)
}

// openCodeNotice is what OpenCode 1 prints before an export. The JSON may follow on the same line.
const openCodeNotice = "Exporting session: "

// openCodeNoticeFirst allows for what a shell puts before the notice, and for the list from which the user chose a session.
var openCodeNoticeFirst = regexp.MustCompile(`\A\s*[^{\n]{0,80}` + openCodeNotice + `[^{]*\{\s*"info"`)

// readOpenCodeOutput reads one or more exports that were saved together with their notices.
func (f *File) readOpenCodeOutput(r *bufio.Reader) error {
	data, err := readWhole(r)
	if err != nil {
		return err
	}
	newline := []byte("\n")
	// No line of JSON starts with the notice, since a string cannot hold a line break.
	exports := bytes.Split(data, []byte("\n"+openCodeNotice))
	for i, export := range exports {
		notice, _, _ := bytes.Cut(export, []byte("{"))
		// The line breaks stay, so that later lines keep their numbers.
		exports[i] = append(bytes.Repeat(newline, bytes.Count(notice, newline)), export[len(notice):]...)
	}
	return f.readDocuments(bufio.NewReader(bytes.NewReader(bytes.Join(exports, newline))))
}
