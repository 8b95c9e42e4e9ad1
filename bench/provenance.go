package bench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

// A Provenance says which recorded answers a run used. Apart from Reused, it is the same for a live run and for its replay.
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
	// Reused counts the requests that a live run did not make, because an earlier run had recorded their answers.
	Reused int `json:"reused,omitzero"`
}

func (u *Use) add(request *usedRequest) {
	u.Hash = remote.ShortHash(u.Hash + request.Hash)
	u.Requests++
	u.Secrets += request.Secrets
	if request.Reused {
		u.Reused++
	}
}

// A usedRequest is a recorded request whose answer a run used. Asker is empty if it went to a language model.
type usedRequest struct {
	Asker   string `json:"asker,omitzero"`
	Version string `json:"version"`
	Route   string `json:"route,omitzero"`
	Hash    string `json:"hash"`
	Secrets int    `json:"secrets,omitzero"`
	Usage   [4]int `json:"usage,omitzero"`
	Reused  bool   `json:"reused,omitzero"`
}

// used returns the requests whose answers have been given, and brings the labels up to date with them.
func (s *Services) used() (all []usedRequest) {
	s.labelReuse()
	for _, a := range s.askers {
		if a.recording == nil {
			continue
		}
		for _, e := range a.recording.Used() {
			usage := [4]int{e.Sent.Heuristic, e.Sent.Bytes, e.Sent.O200k, orZero(e.Usage.InputTokens)}
			all = append(all, usedRequest{a.name, e.Version, e.Route, e.Hash, e.Sent.Secrets, usage, e.Reused && a.name == liveAsker})
		}
	}
	for _, recording := range s.chats {
		for _, use := range recording.Used() {
			all = append(all, usedRequest{Version: use.Version, Hash: use.Hash, Secrets: use.Secrets, Reused: use.Reused})
		}
	}
	return inOrder(all)
}

// inOrder sorts requests, and drops repeats. A request counts as reused if any of its repeats does.
func inOrder(used []usedRequest) []usedRequest {
	slices.SortFunc(used, func(a, b usedRequest) int {
		return cmp.Or(cmp.Compare(a.Asker, b.Asker), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Hash, b.Hash))
	})
	var distinct []usedRequest
	for _, u := range used {
		if n := len(distinct); n > 0 && distinct[n-1].repeats(u) {
			distinct[n-1].Reused = distinct[n-1].Reused || u.Reused
		} else {
			distinct = append(distinct, u)
		}
	}
	return distinct
}

func (u usedRequest) repeats(other usedRequest) bool {
	other.Reused = u.Reused
	return u == other
}

func (m *Manifest) setProvenance(used []usedRequest) error {
	m.Provenance, m.Models = nil, nil
	used = inOrder(used)
	for start, end := 0, 0; start < len(used); start = end {
		first := used[start]
		p := Provenance{Asker: first.Asker, Version: first.Version, IsJev: jev.IsJev(first.Version), Route: first.Route}
		for ; end < len(used) && used[end].Asker == p.Asker && used[end].Version == p.Version; end++ {
			p.add(&used[end])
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
