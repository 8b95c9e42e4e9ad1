package bench

// Put lets a test make up a case that has one arm's record.
func (c *Case) Put(arms []Label, arm string, record *Record) {
	places, records := placesOf(arms), make([][]byte, len(arms))
	records[places[arm]] = record.packed()
	c.records = joinRecords(places, records)
}

// FactsOf lets a test make up the facts of a case.
var FactsOf = factsOf
