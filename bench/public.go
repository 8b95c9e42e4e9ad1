package bench

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/privacy"
)

// A run shows its strategies and files by the names that the user gave. What is saved, or
// put on a page, has a hash in place of each name that may be private.

// Public returns the run as it would be after saving and loading it.
func (r *Run) Public() *Run {
	public := r.withPublicLabels()
	// A run that was loaded may have been saved with every name in clear.
	config := r.Manifest.Config.public()
	public.Manifest.Config = config
	for _, t := range public.Transcripts {
		t.Name = config.savedName(t.Name)
		t.Folder = config.savedName(t.Folder)
		t.shownName = ""
		t.shownFolder = ""
	}
	return public
}

// public returns the configuration as a saved run has it.
func (c Config) public() Config {
	c.Paths = eachPublic(c.Paths, publicPath)
	c.Strategies = eachPublic(c.Strategies, publicStrategy)
	c.Askers = eachPublic(c.Askers, publicAsker)
	c.Quiz = publicPath(c.Quiz)
	c.Reader = publicReader(c.Reader)
	c.Model = publicText(c.Model)
	return c
}

func eachPublic(values []string, hide func(string) string) []string {
	public := slices.Clone(values)
	for i, value := range public {
		public[i] = hide(value)
	}
	return public
}

// savedName returns the name of a transcript or of its folder as a saved run has it.
func (c *Config) savedName(name string) string {
	if c.KeepNames || name == PrivatePath {
		return name
	}
	return privacy.Name(name)
}

// withPublicLabels returns a copy of the run whose arms and services are named as in a saved one.
func (r *Run) withPublicLabels() *Run {
	public := *r
	m := &public.Manifest
	m.Arms = publicLabels(m.Arms)
	m.Provenance = publicProvenance(m.Provenance)
	m.Models = slices.Clone(m.Models)
	for i := range m.Models {
		m.Models[i].Version = publicText(m.Models[i].Version)
	}
	m.Shard.Used = slices.Clone(m.Shard.Used)
	for i := range m.Shard.Used {
		used := &m.Shard.Used[i]
		used.Asker = publicAsker(used.Asker)
		used.Version = publicText(used.Version)
	}

	places := placesOf(m.Arms)
	public.Transcripts = make([]*Transcript, len(r.Transcripts))
	for i, original := range r.Transcripts {
		t := *original
		t.Cases = make([]*Case, len(original.Cases))
		for j, c := range original.Cases {
			t.Cases[j] = new(*c)
			t.Cases[j].records.places = places
		}
		public.Transcripts[i] = &t
	}
	return &public
}

// publicLabels also renames the arms that others take their size from.
func publicLabels(labels []Label) []Label {
	public := make([]Label, len(labels))
	renamed := map[string]string{}
	for i := range labels {
		public[i] = labels[i].public()
		renamed[labels[i].Key()] = public[i].Key()
	}
	for i := range public {
		if key, isArm := renamed[public[i].SizeOf]; isArm {
			public[i].SizeOf = key
		} else {
			public[i].SizeOf = publicText(public[i].SizeOf)
		}
	}
	return public
}

func (l Label) public() Label {
	if l.Spec != l.Strategy {
		l.Spec = publicStrategy(l.Spec)
	}
	if l.Asker != nil {
		l.Asker = new(publicAsker(*l.Asker))
	}
	l.UnusedAsker = publicAsker(l.UnusedAsker)
	return l
}

func publicProvenance(all []Provenance) []Provenance {
	public := slices.Clone(all)
	for i := range public {
		public[i].Asker = publicAsker(public[i].Asker)
		public[i].Version = publicText(public[i].Version)
	}
	return public
}

// publicPath returns a path as a saved run has it, with forward slashes.
func publicPath(path string) string {
	if path == PrivatePath || isPrivate(path) {
		return PrivatePath
	}
	return privacy.Path(filepath.ToSlash(path))
}

// publicText hides the names in a command or another value.
func publicText(text string) string { return privacy.Text(withoutPrivateText(text)) }

// hidesText reports whether a saved value lacks a part of what the user gave.
func hidesText(text string) bool {
	return privacy.HasHidden(text) || strings.HasPrefix(text, privateOpening)
}

// public returns the spec as a saved run has it.
func (s spec) public() spec {
	s = s.withoutPrivatePaths()
	for i, o := range s.options {
		if o.namesFile() {
			s.options[i].value = publicPath(o.value)
		} else {
			s.options[i].value = privacy.Text(o.value)
		}
	}
	return s
}

// hidesValue reports whether a saved spec cannot be run as it stands. A hidden file can be found again.
func (s spec) hidesValue() bool {
	return slices.ContainsFunc(s.options, func(o option) bool { return !o.namesFile() && hidesText(o.value) })
}

// publicStrategy is [spec.public] for a strategy as the user writes it.
func publicStrategy(text string) string {
	s, err := parseSpec(text)
	if err != nil {
		return publicText(text)
	}
	return s.public().String()
}

// publicReader is the same for a model.
func publicReader(text string) string {
	s, err := readerSpec(text)
	if err != nil || text == "" {
		return publicText(text)
	}
	_, options, _ := strings.Cut(s.public().String(), ":")
	return options
}

// publicAsker hides the names in the path of a recording.
func publicAsker(name string) string {
	if path, replays := strings.CutPrefix(askerLabel(name), replayPrefix); replays {
		return replayPrefix + publicPath(path)
	}
	return name
}

// PublicArgument returns the value of a flag, or with no flag a path, as a page that is shared may show it.
func PublicArgument(flag, value string) string {
	switch flag {
	case "strategy":
		return publicStrategy(value)
	case "asker":
		return publicAsker(value)
	case "reader", "fallback":
		return publicReader(value)
	case "":
		return publicPath(value)
	}
	return publicText(value)
}
