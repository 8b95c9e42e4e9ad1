package bench

import "bytes"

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

// packed returns the record as a [codec] writes it, which for nil is nothing.
func (r *Record) packed() []byte {
	if r == nil {
		return nil
	}
	packer := &codec{out: make([]byte, 0, 64)}
	packer.record(r)
	return packer.out
}

// joinRecords takes a packed record for each of places.
func joinRecords(places map[string]int, records [][]byte) packedRecords {
	bounds := make([]uint32, len(records)+1)
	for i, record := range records {
		bounds[i+1] = bounds[i] + uint32(len(record))
	}
	return packedRecords{places, string(bytes.Join(records, nil)), bounds}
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
