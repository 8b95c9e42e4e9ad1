// Package synth generates coding sessions from a seed. A scripted agent works on
// a small model of a repository, so its reads, searches, edits and test runs
// agree with each other, and it goes back to things that it saw long before.
// Facts with known answers are then planted in the finished session.
//
// The tool mix and sizes follow real Claude Code logs. What the agent goes back
// to is random, so these transcripts test mechanics and cannot rank strategies
// for real work.
package synth

import (
	"fmt"
	"math/rand/v2"

	"github.com/jevbench/jevbench/transcript"
)

// Options choose a corpus. The zero value is ready for use.
type Options struct {
	Seed uint64
	// Calls is the exact number of tool calls in each transcript. If it is not
	// positive, each transcript has its own number, from 70 to 220.
	Calls int
}

// Generate returns transcript number index of the corpus. It is the same on
// every platform, takes time linear in its calls, and is safe for concurrent use.
func Generate(opts Options, index int) *transcript.Transcript {
	c := chooser{rand.New(rand.NewPCG(opts.Seed, uint64(index)))}
	calls := opts.Calls
	if calls <= 0 {
		calls = c.between(70, 220)
	}
	project := projects[uint(index)%uint(len(projects))]
	s := newSession(newWriter(c, "common", "shell", "facts", project.language, spokenLanguage(index)), project, calls)
	s.work()
	planted := s.plant(factCount(calls))
	return &transcript.Transcript{
		Format:    "synthetic",
		Project:   project.name,
		Stretches: []transcript.Stretch{{Messages: s.messages}},
		Synthetic: true,
		Planted:   planted,
	}
}

// Name is what transcript number index is called, such as "synth-07".
func Name(index int) string { return fmt.Sprintf("synth-%02d", index) }

// A project is a made-up code base.
type project struct {
	name string
	// language names the phrase book of its source code.
	language string
	// nouns are the things that it deals with, from which its names are made.
	nouns string
}

var projects = []project{
	{"tallyhouse", "go", "invoice ledger refund payout coupon balance dispute receipt mandate wallet credit voucher"},
	{"fernlight", "python", "sensor harvest seedling nutrient valve nozzle pump climate tray forecast plot lamp"},
	{"stagedoor", "typescript", "ticket venue seat booking waitlist playbill usher matinee encore rehearsal patron aisle"},
	{"quarrydb", "rust", "segment page journal snapshot tablet cursor replica shard manifest extent tombstone frame"},
	{"parcelwren", "python", "parcel courier depot route label tariff pallet locker pickup carrier dock waybill"},
	{"beaconry", "go", "probe alert incident rota silence metric pager outage monitor heartbeat escalation runbook"},
	{"reelsmith", "rust", "clip track codec caption keyframe timeline preset thumbnail stream chapter overlay render"},
	{"inkmarrow", "typescript", "draft folio citation revision footnote glossary reviewer outline figure excerpt margin anchor"},
}

// spokenLanguage names the phrase book of a transcript's prose and comments.
// It goes by index, not by chance, so that every corpus of twelve has all three.
func spokenLanguage(index int) string {
	switch uint(index) % 12 {
	case 3:
		return "chinese"
	case 10:
		return "japanese"
	}
	return "english"
}
