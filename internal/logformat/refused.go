package logformat

import (
	"archive/tar"
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// errNotRead is the error for the log of an agent that has no reader. It does not wrap
// [ErrNotTranscript], since the user would expect such a file to be measured and must be told.
func errNotRead(what string) error {
	return fmt.Errorf("it is %s, which jevbench does not read", what)
}

var iFlowSession = regexp.MustCompile(`^session-[0-9a-f]{8}-[0-9a-f]{4}-`)

// unreadFormats are known by one object: a record, a whole document or the first element of a list.
// Several would otherwise pass for a format that we read.
var unreadFormats = []struct {
	what    string
	matches func(fields) bool
}{
	{"a log of Qwen Code", func(r fields) bool {
		return r.has("uuid", "sessionId") && (r.has("message.parts") || r.has("systemPayload"))
	}},
	{"a log of iFlow CLI", func(r fields) bool {
		return r.has("parentUuid") && iFlowSession.MatchString(r["sessionId"])
	}},
	{"a thread of Amp", func(r fields) bool {
		return r.has("v", "messages") && strings.HasPrefix(r["id"], "T-")
	}},
	{"a session of Goose", func(r fields) bool {
		return r.has("working_dir", "message_count") || r.has("working_dir", "conversation")
	}},
	{"a log of Factory Droid", func(r fields) bool {
		return r["type"] == "session_start" && r.has("id", "title")
	}},
	{"a transcript of Cursor", func(r fields) bool {
		return r["role"] == "user" && r.has("message.content") && !r.has("parentUuid")
	}},
	{"a log of Kiro CLI", func(r fields) bool {
		return r["kind"] == "Prompt" && r.has("version", "data.content")
	}},
	{"a session of Continue or Kiro", func(r fields) bool {
		return r.has("sessionId", "workspaceDirectory", "history")
	}},
	{"a log of Antigravity", func(r fields) bool {
		return r["type"] == "USER_INPUT" && r.has("step_index", "source")
	}},
	{"a log of Kimi CLI", func(r fields) bool {
		return r["message.type"] == "TurnBegin" && r.has("message.payload")
	}},
	{"a session of Copilot Chat in VS Code", func(r fields) bool {
		return r.has("requests", "responderUsername") || r.has("v.requests", "v.sessionId")
	}},
	{"a dump of Hermes Agent's database", func(r fields) bool {
		return r.has("role", "tool_name", "finish_reason", "display_kind")
	}},
	{"a dump of OpenCode's parts without their messages", func(r fields) bool {
		return r.has("type", "_role")
	}},
	{"a dump of LangChain messages", func(r fields) bool {
		isMessage := slices.Contains([]string{"human", "ai"}, r["type"]) && (r.has("content") || r.has("data.content"))
		return isMessage || r.has("lc", "kwargs.content") ||
			r.has("type", "content", "additional_kwargs") || r.has("type", "data.additional_kwargs")
	}},
	{geminiContents, func(r fields) bool {
		return r.has("contents", "generationConfig") || r.has("role", "parts") && r["role"] == "model"
	}},
	{"an agent's stream-json output", func(r fields) bool {
		return r["type"] == "system" && r["subtype"] == "init" && r.has("session_id")
	}},
	{"the output of `codex exec --json`", func(r fields) bool {
		return r["type"] == "thread.started" && r.has("thread_id")
	}},
}

const geminiContents = "a list of Gemini API contents"

// refuseUnread returns an error if the object is of a format that we know and do not read.
func refuseUnread(object fields) error {
	for _, format := range unreadFormats {
		if format.matches(object) {
			return errNotRead(format.what)
		}
	}
	return nil
}

// dialects give a name to a message that is already known to be unreadable. The first to match is right.
var dialects = []struct {
	what    string
	pattern *regexp.Regexp
}{
	{"a thread of Amp", regexp.MustCompile(`"toolUseID"\s*:`)},
	{"a session of Goose", regexp.MustCompile(`"type"\s*:\s*"(toolRequest|toolResponse)"`)},
	{"a list of Pi's messages without their session", regexp.MustCompile(`"(type|role)"\s*:\s*"(toolCall|toolResult)"`)},
	{"a list of Bedrock Converse messages", regexp.MustCompile(`"(toolUse|toolResult|reasoningContent)"\s*:`)},
	{"a list of items of the OpenAI Agents SDK for JavaScript", regexp.MustCompile(`"callId"\s*:`)},
	{"a list of Vercel AI SDK messages", regexp.MustCompile(`"toolInvocations"\s*:|"type"\s*:\s*"tool-|"parts"\s*:\s*\[\s*\{\s*"type"`)},
	{geminiContents, regexp.MustCompile(`"parts"\s*:\s*\[\s*\{\s*"(text|functionCall|functionResponse|inlineData)"`)},
	{"a dump of LangChain messages", regexp.MustCompile(`"type"\s*:\s*"tool_call"|"additional_kwargs"\s*:`)},
}

// errDialect is the error for a message that has something we do not know, such as `a block of type "x"`.
func errDialect(message []byte, unknown string) error {
	for _, dialect := range dialects {
		if dialect.pattern.Match(message) {
			return errNotRead(dialect.what)
		}
	}
	return errUnknownForm(unknown)
}

func errUnknownForm(unknown string) error {
	return fmt.Errorf("the conversation is in a form that jevbench does not read: it has %s", unknown)
}

// refuseArchive returns an error if head, which has been unpacked, starts an archive.
// The logs in a tar file lie there as plain text, and would otherwise be read as one.
func refuseArchive(head []byte) error {
	kind := "zip"
	if !bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		kind = "tar"
		if _, err := tar.NewReader(bytes.NewReader(head)).Next(); err != nil {
			return nil //nolint:nilerr // The error says that it is no tar file.
		}
	}
	return fmt.Errorf("it is a %s archive; unpack it to have any logs in it read", kind)
}
