package logformat

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevbench/jevbench/transcript"
)

// A claudeCompaction is what a boundary says of itself.
type claudeCompaction struct {
	Trigger    string  `json:"trigger"`
	PreTokens  float64 `json:"preTokens"`
	PostTokens float64 `json:"postTokens"`
	DurationMs float64 `json:"durationMs"`
	// Segment and Preserved are two ways to name the records that stay. These follow the record that is their Anchor.
	Segment struct {
		Head   string `json:"headUuid"`
		Tail   string `json:"tailUuid"`
		Anchor string `json:"anchorUuid"`
	} `json:"preservedSegment"`
	Preserved struct {
		UUIDs  []string `json:"uuids"`
		Anchor string   `json:"anchorUuid"`
	} `json:"preservedMessages"`
}

// splitOpening divides a thread that starts at a boundary. kept is what the compaction left in the
// context, in order: the summary, the preserved records and the attached files. previous is the context before it.
func splitOpening(thread, previous []*claudeRecord) (kept, rest []*claudeRecord) {
	boundary := thread[0]
	metadata := cmp.Or(boundary.Compaction, &claudeCompaction{})
	// A fork writes the preserved records out after the summary. Other logs only name them.
	written := metadata.preserved(thread)
	end := 1
	for i, r := range thread {
		isWritten := len(written) > 0 && r == written[0]
		if isWritten {
			written = written[1:]
		} else if r.Type == "assistant" || r.isHumanPrompt() {
			break
		}
		if isWritten || r.IsCompactSummary || r.attachesFile() {
			end = i + 1
		}
	}
	opening := thread[1:end]
	anchor := 0
	if cmp.Or(metadata.Preserved.Anchor, metadata.Segment.Anchor) != boundary.UUID {
		anchor = slices.IndexFunc(opening, func(r *claudeRecord) bool { return r.IsCompactSummary }) + 1
	}
	return slices.Concat(opening[:anchor], metadata.preserved(previous), opening[anchor:]), thread[end:]
}

// preserved returns those of records that stay in context after the compaction.
func (c *claudeCompaction) preserved(records []*claudeRecord) (kept []*claudeRecord) {
	listed := map[string]bool{}
	for _, uuid := range c.Preserved.UUIDs {
		listed[uuid] = true
	}
	within := false
	for _, r := range records {
		within = within || len(listed) == 0 && r.UUID == c.Segment.Head
		if within || listed[r.UUID] {
			kept = append(kept, r)
		}
		within = within && r.UUID != c.Segment.Tail
	}
	return kept
}

// describeCompaction returns what the log says of the compaction at boundary, which kept some records.
func describeCompaction(boundary *claudeRecord, kept, previous []*claudeRecord) *transcript.Compaction {
	metadata := cmp.Or(boundary.Compaction, &claudeCompaction{})
	compaction := &transcript.Compaction{
		TokensBefore: int(metadata.PreTokens),
		TokensAfter:  int(metadata.PostTokens),
		FilesLogged:  slices.ContainsFunc(kept, (*claudeRecord).attachesFile),
		Duration:     max(0, time.Duration(metadata.DurationMs*float64(time.Millisecond))),
	}
	// The time since the last message can stand in, except before a manual compaction, when the user may have been away.
	last := lastIndex(previous, (*claudeRecord).isMessage)
	if compaction.Duration == 0 && metadata.Trigger == "auto" && last >= 0 {
		compaction.Duration = between(previous[last].Timestamp, boundary.Timestamp)
	}
	return compaction
}
