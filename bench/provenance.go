package bench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

// A Provenance says which recorded answers a run used. It is the same for a live run and for its replay.
type Provenance struct {
	Asker string `json:"asker"`
	// Version is the model that answered, and IsJev whether that is Jev at all.
	Version string `json:"version"`
	IsJev   bool   `json:"is_jev"`
	Route   string `json:"route"`
	Use
	// Usage has, for each request that the service counted, the heuristic, the bytes, o200k and that count.
	Usage [][4]int `json:"usage,omitempty"`
}

// A ModelUse says which recorded replies of a summariser or reader a run used.
type ModelUse struct {
	Version string `json:"version"`
	Use
}

// A Use totals some requests.
type Use struct {
	// Hash covers their answers, so adding others to the recording does not change it.
	Hash     string `json:"hash"`
	Requests int    `json:"requests"`
	Secrets  int    `json:"secrets_masked"`
}

// A usedRequest is a recorded request whose answer a run used. Asker is empty if it went to a language model.
type usedRequest struct {
	Asker   string `json:"asker,omitzero"`
	Version string `json:"version"`
	Route   string `json:"route,omitzero"`
	Hash    string `json:"hash"`
	Secrets int    `json:"secrets,omitzero"`
	Usage   [4]int `json:"usage,omitzero"`
}

func (s *Services) used() (all []usedRequest) {
	for _, a := range s.askers {
		if a.recording == nil {
			continue
		}
		for _, e := range a.recording.Used() {
			usage := [4]int{e.Sent.Heuristic, e.Sent.Bytes, e.Sent.O200k, orZero(e.Usage.InputTokens)}
			all = append(all, usedRequest{a.name, e.Version, e.Route, e.Hash, e.Sent.Secrets, usage})
		}
	}
	for _, recording := range s.chats {
		for _, use := range recording.Used() {
			all = append(all, usedRequest{Version: use.Version, Hash: use.Hash, Secrets: use.Secrets})
		}
	}
	return inOrder(all)
}

// inOrder sorts requests, and drops repeats.
func inOrder(used []usedRequest) []usedRequest {
	slices.SortFunc(used, func(a, b usedRequest) int {
		return cmp.Or(cmp.Compare(a.Asker, b.Asker), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Hash, b.Hash))
	})
	return slices.Compact(used)
}

func (m *Manifest) setProvenance(used []usedRequest) error {
	m.Provenance, m.Models = nil, nil
	used = inOrder(used)
	for start, end := 0, 0; start < len(used); start = end {
		first := used[start]
		p := Provenance{Asker: first.Asker, Version: first.Version, IsJev: jev.IsJev(first.Version), Route: first.Route}
		for ; end < len(used) && used[end].Asker == p.Asker && used[end].Version == p.Version; end++ {
			p.Use = Use{remote.ShortHash(p.Hash + used[end].Hash), p.Requests + 1, p.Secrets + used[end].Secrets}
			if usage := used[end].Usage; usage[3] > 0 {
				p.Usage = append(p.Usage, usage)
			}
		}
		switch {
		case p.Asker == "":
			m.Models = append(m.Models, ModelUse{p.Version, p.Use})
		case end < len(used) && used[end].Asker == p.Asker:
			return fmt.Errorf("%s answered as both %s and %s, and versions are never pooled; give --model", p.Asker, p.Version, used[end].Version)
		default:
			m.Provenance = append(m.Provenance, p)
		}
	}
	return nil
}

// briefProvenance leaves out the usage of each request.
func (m *Manifest) briefProvenance() (brief []Provenance) {
	for _, p := range m.Provenance {
		p.Usage, p.IsJev = nil, jev.IsJev(p.Version)
		brief = append(brief, p)
	}
	return brief
}
