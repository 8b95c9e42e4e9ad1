package synth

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
