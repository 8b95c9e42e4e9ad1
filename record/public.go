package record

import (
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/public"
)

// Public returns the run as it is saved or put on a page: with a hash in place of each name that may be private.
func (r *Run) Public() *Run {
	hidden := r.WithPublicLabels()
	// A run that was loaded may have been saved with every name in clear.
	config := r.Manifest.Config.hidden()
	hidden.Manifest.Config = config
	for _, t := range hidden.Transcripts {
		t.Name = public.Name(t.Name, config.KeepNames)
		t.Folder = public.Name(t.Folder, config.KeepNames)
		t.LocalName = ""
		t.LocalFolder = ""
	}
	return hidden
}

func (c Config) hidden() Config {
	c.Paths = list.Map(c.Paths, public.Path)
	c.Strategies = list.Map(c.Strategies, public.Strategy)
	c.Askers = list.Map(c.Askers, public.Asker)
	c.Quiz = public.Path(c.Quiz)
	c.Reader = public.Model(c.Reader)
	c.Model = public.Text(c.Model)
	return c
}

// WithPublicLabels is [Run.Public] for the names of arms and services alone. The copy shares its records with r.
func (r *Run) WithPublicLabels() *Run {
	hidden := *r
	m := &hidden.Manifest
	m.Arms = hideLabels(m.Arms)
	m.Provenance = list.Map(m.Provenance, func(p Provenance) Provenance {
		p.Asker = public.Asker(p.Asker)
		p.Version = public.Text(p.Version)
		return p
	})
	m.Models = list.Map(m.Models, func(use ModelUse) ModelUse {
		use.Version = public.Text(use.Version)
		return use
	})
	m.Shard.Used = list.Map(m.Shard.Used, func(request Request) Request {
		request.Asker = public.Asker(request.Asker)
		request.Version = public.Text(request.Version)
		return request
	})

	newKeys := newKeys(r.Manifest.Arms, m.Arms)
	hidden.Transcripts = list.Map(r.Transcripts, func(original *Transcript) *Transcript {
		t := *original
		t.Cases = list.Map(t.Cases, func(c *Case) *Case { return c.withKeys(newKeys) })
		return &t
	})
	return &hidden
}

// newKeys maps the key of each old label to that of the new one in its place.
func newKeys(old, renamed []Label) map[string]string {
	keys := map[string]string{}
	for i := range old {
		keys[old[i].Key()] = renamed[i].Key()
	}
	return keys
}

func (c Case) withKeys(newKeys map[string]string) *Case {
	records := make(map[string]*Record, len(c.Records))
	for key, record := range c.Records {
		records[newKeys[key]] = record
	}
	c.Records = records
	return &c
}

// hideLabels also renames the arms that others take their size from.
func hideLabels(labels []Label) []Label {
	hidden := list.Map(labels, Label.Public)
	keys := newKeys(labels, hidden)
	for i, l := range hidden {
		if key, isArm := keys[l.SizeOf]; isArm {
			hidden[i].SizeOf = key
		} else {
			hidden[i].SizeOf = public.Text(l.SizeOf)
		}
	}
	return hidden
}

// Public returns the label with its spec and its asker as a saved run has them.
func (l Label) Public() Label {
	if l.Spec != l.Strategy {
		l.Spec = public.Strategy(l.Spec)
	}
	if l.Asker != nil {
		l.Asker = new(public.Asker(*l.Asker))
	}
	l.UnusedAsker = public.Asker(l.UnusedAsker)
	return l
}
