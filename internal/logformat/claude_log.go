package logformat

import (
	"bufio"
	"errors"
	"slices"
	"strings"
)

// claudeBookkeeping lists the record types that are known to change nothing that the model saw.
var claudeBookkeeping = strings.Fields(`
	agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-resumed api-request-route
	api-request-shape artifact-autoreact-ledger artifact-comment-monitor atis-latch attribution-snapshot bridge-session
	call-started continued-in cost-state curious-sprout custom-title data-flow-incomplete data-flow-records derived-from
	ended-by-model file-history-delta file-history-snapshot frame-link history-suppression hybrid-organization
	isolation-latch last-prompt memory-mode mode observer-ref permission-mode pr-link progress queue-operation relocated
	repl-mode session-owner speculation-accept summary tag task-summary tools-used worktree-state`)

// A claudeLog is the records of one file.
type claudeLog struct {
	// records are those of the conversation's tree, in file order. One that is written again keeps its first place and its last parent.
	records []*claudeRecord
	byUUID  map[string]*claudeRecord
	// replacements has, by call, the text that the model was sent in place of a result that was too large.
	replacements map[string]string
	// fork is set if the log is a subagent's that starts from its parent's context.
	fork *claudeRecord
}

func (f *File) readClaudeRecords(r *bufio.Reader) *claudeLog {
	log := &claudeLog{byUUID: make(map[string]*claudeRecord, 256), replacements: map[string]string{}}
	f.eachClaudeRecord(r, func(record *claudeRecord) {
		if recordType, isUnknown := record.unknownType(); isUnknown {
			f.unknown(record.line, recordType)
		}
		first := log.byUUID[record.UUID]
		switch {
		case !record.isLinked():
			log.addUnlinked(record)
		case first != nil:
			first.Parent = record.Parent
			f.LeftOut[repeatedRecords]++
		default:
			log.byUUID[record.UUID] = record
			log.records = append(log.records, record)
		}
	})
	for _, record := range log.records {
		for _, uuid := range record.Retracted {
			if retracted := log.byUUID[uuid]; retracted != nil {
				retracted.unsent = true
			}
		}
	}
	return log
}

func (log *claudeLog) lacksParent(r *claudeRecord) bool {
	return r.Parent.uuid != "" && log.byUUID[r.Parent.uuid] == nil
}

// addUnlinked takes in a record that lies outside the tree.
func (log *claudeLog) addUnlinked(record *claudeRecord) {
	if record.Type == claudeForkType {
		log.fork = record
	}
	for _, replacement := range record.Replacements {
		if replacement.Kind == "tool-result" {
			log.replacements[replacement.CallID] = string(replacement.Text)
		}
	}
}

// isRead reports whether records of this type can hold something that we use.
func (r *claudeLink) isRead() bool {
	return r.isMessage() || r.Type == "system" || r.Type == "attachment" || r.Type == "content-replacement" || r.Type == claudeForkType
}

func (r *claudeLink) isLinked() bool { return r.UUID != "" && r.Parent.present }

// unknownType names a record that we cannot read and that may have changed history.
func (r *claudeRecord) unknownType() (name string, isUnknown bool) {
	if r.Type == "system" {
		isKnown := r.isBoundary() || r.Microcompact != nil
		return "system/" + r.Subtype, !isKnown && rewriting.MatchString(r.Subtype)
	}
	for _, replacement := range r.Replacements {
		if replacement.Kind != "tool-result" {
			return r.Type + "/" + replacement.Kind, true
		}
	}
	return r.Type, !r.isRead() && !slices.Contains(claudeBookkeeping, r.Type)
}

func decodeClaudeRecord(in *recordReader) (*claudeRecord, error) {
	record := &claudeRecord{}
	err := decodeIf(in, record, &record.claudeLink, record.isRead)
	record.line = in.line
	switch {
	case err != nil || !record.isMessage():
	case record.Message.Content == nil:
		err = errors.New(`the record has no "message" with "content"`)
	case !record.isLinked():
		err = errors.New(`a message needs "uuid" and "parentUuid"`)
	}
	record.unsent = record.IsAPIError
	return record, err
}
