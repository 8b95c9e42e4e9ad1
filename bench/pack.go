package bench

// A run holds a record for every case and arm. Packed, they take far less
// memory, and give the collector little to scan.

// packedRecords are those of one case.
type packedRecords struct {
	// places gives each arm's index, by key. The cases of a run share it.
	places map[string]int
	// The record at place i lies in data from bounds[i] to bounds[i+1]. An arm that has none takes no room.
	data   string
	bounds []uint32
}

func placesOf(arms []Label) map[string]int {
	places := map[string]int{}
	for i, key := range keys(arms) {
		places[key] = i
	}
	return places
}

// pack takes a record, or nil, for each of places.
func pack(places map[string]int, records []*Record) packedRecords {
	packer, bounds := &codec{out: make([]byte, 0, 64*len(records))}, make([]uint32, 1, len(records)+1)
	for _, record := range records {
		if record != nil {
			packer.record(record)
		}
		bounds = append(bounds, uint32(len(packer.out)))
	}
	return packedRecords{places, string(packer.out), bounds}
}

func (p *packedRecords) of(arm string) string {
	if place, known := p.places[arm]; known {
		return p.data[p.bounds[place]:p.bounds[place+1]]
	}
	return ""
}

func (p *packedRecords) count() (n int) {
	for i := 1; i < len(p.bounds); i++ {
		if p.bounds[i] > p.bounds[i-1] {
			n++
		}
	}
	return n
}

// Record returns a copy of the record of the arm with this key, or nil if the arm has no strategy for the case.
func (c *Case) Record(arm string) (record *Record) {
	if packed := c.records.of(arm); packed != "" {
		record = &Record{}
		(&codec{in: packed}).record(record)
	}
	return record
}

// recordHead is the record of an arm as far as its grades, or the zero record if it has none.
func (c *Case) recordHead(arm string) (record Record) {
	if packed := c.records.of(arm); packed != "" {
		(&codec{in: packed}).head(&record)
	}
	return record
}
