package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/list"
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
	// Usage has the Usage of each [Request] that the service counted.
	Usage [][4]int `json:"usage,omitempty"`
}

// A ModelUse says which recorded replies of a summariser or reader a run used.
type ModelUse struct {
	Version string `json:"version"`
	Use
}

// A Use totals some requests.
type Use struct {
	// Hash covers their answers alone, so it does not change when the recording grows.
	Hash     string `json:"hash"`
	Requests int    `json:"requests"`
	Secrets  int    `json:"secrets_masked"`
	// Reused counts the requests that a live run did not make, because an earlier run had recorded their answers.
	Reused int `json:"reused,omitzero"`
}

// A Request is a recorded request whose answer a run used.
type Request struct {
	// Asker is empty if the request went to a language model.
	Asker   string `json:"asker,omitzero"`
	Version string `json:"version"`
	Route   string `json:"route,omitzero"`
	Hash    string `json:"hash"`
	Secrets int    `json:"secrets,omitzero"`
	// Usage is its size by the heuristic, in bytes, in o200k tokens, and as the service counted it.
	Usage  [4]int `json:"usage,omitzero"`
	Reused bool   `json:"reused,omitzero"`
}

// DistinctRequests sorts requests, and drops repeats. A request counts as reused if any of its repeats does.
func DistinctRequests(requests []Request) (distinct []Request) {
	slices.SortFunc(requests, func(a, b Request) int {
		return cmp.Or(cmp.Compare(a.Asker, b.Asker), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Hash, b.Hash))
	})
	withoutReuse := func(r Request) Request {
		r.Reused = false
		return r
	}
	for _, repeats := range list.Runs(requests, withoutReuse) {
		repeats[0].Reused = slices.ContainsFunc(repeats, func(r Request) bool { return r.Reused })
		distinct = append(distinct, repeats[0])
	}
	return distinct
}

// SetProvenance totals the requests that a run used, by asker and model. It fails if one asker answered as two models.
func (m *Manifest) SetProvenance(used []Request) error {
	byModel := list.Runs(DistinctRequests(used), func(r Request) [2]string { return [2]string{r.Asker, r.Version} })
	totals := list.Map(byModel, totalOf)
	m.Provenance = nil
	m.Models = nil
	for i, p := range totals {
		switch {
		case p.Asker == "":
			m.Models = append(m.Models, ModelUse{p.Version, p.Use})
		case i > 0 && totals[i-1].Asker == p.Asker:
			return fmt.Errorf("%s answered as both %s and %s, and versions are never pooled; give --model", p.Asker, totals[i-1].Version, p.Version)
		default:
			m.Provenance = append(m.Provenance, p)
		}
	}
	return nil
}

// totalOf totals the requests that one asker or model answered.
func totalOf(requests []Request) Provenance {
	first := requests[0]
	p := Provenance{Asker: first.Asker, Version: first.Version, IsJev: jev.IsJev(first.Version), Route: first.Route}
	p.Requests = len(requests)
	for _, request := range requests {
		p.Hash = digest.Short(p.Hash + request.Hash)
		p.Secrets += request.Secrets
		if request.Reused {
			p.Reused++
		}
		if request.Usage[3] > 0 {
			p.Usage = append(p.Usage, request.Usage)
		}
	}
	return p
}

// BriefProvenance is the manifest's Provenance without the usage of each request.
func (m *Manifest) BriefProvenance() []Provenance {
	return list.Map(m.Provenance, func(p Provenance) Provenance {
		p.Usage = nil
		p.IsJev = jev.IsJev(p.Version)
		return p
	})
}
