package bench

// Put lets a test make up a run.
func (c *Case) Put(arms []Label, arm string, record *Record) { c.put(placesOf(arms), arm, record) }
