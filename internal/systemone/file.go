package systemone

import "slices"

// A recordingFile is what one reading of a recording found. Several services may have answered in it.
type recordingFile struct {
	path string
	// origins are those that were asked, the latest first.
	origins []Origin
	// routes are those by which answers came.
	routes map[string]bool
	// pooled has the entries of every origin, so it is of use only if there is just one.
	pooled *Recording
}

func newRecordingFile(path string) *recordingFile {
	return &recordingFile{path: path, routes: map[string]bool{}, pooled: newRecording(path)}
}

// ReadRecording reads a recording for replay. If several services have answered in it, the one
// that was asked last comes first, and the others fill its gaps if they have the same version.
func ReadRecording(path string) (*Recording, error) {
	file := newRecordingFile(path)
	if err := recordingFormat.Read(path, file.load); err != nil {
		return nil, err
	}
	return file.answersOf(file.origins)
}

func (f *recordingFile) load(e *Entry) error {
	if err := e.check(); err != nil {
		return err
	}
	e.Version = publicVersion(e.Version)
	if origin := e.origin(); len(f.origins) == 0 || f.origins[0] != origin {
		others := slices.DeleteFunc(f.origins, func(o Origin) bool { return o == origin })
		f.origins = slices.Insert(others, 0, origin)
	}
	if e.Failure == "" && !e.Resumed {
		f.routes[e.Route] = true
	}
	f.pooled.load(e)
	return nil
}

// answersOf returns the answers of some origins. Where two have answered a question, the first one's answer stands.
func (f *recordingFile) answersOf(origins []Origin) (*Recording, error) {
	if len(f.origins) == 0 || len(f.origins) == 1 && slices.Contains(origins, f.origins[0]) {
		return f.pooled, nil
	}
	byOrigin := map[Origin][]*Entry{}
	err := recordingFormat.Read(f.path, func(e *Entry) error {
		e.Version = publicVersion(e.Version)
		if origin := e.origin(); slices.Contains(origins, origin) {
			byOrigin[origin] = append(byOrigin[origin], e)
		}
		return e.check()
	})
	if err != nil {
		return nil, err
	}
	r := newRecording(f.path)
	for _, origin := range origins {
		for _, e := range byOrigin[origin] {
			r.load(e)
		}
	}
	return r, nil
}

// load files an entry of an earlier run.
func (r *Recording) load(e *Entry) {
	if e.Resumed {
		return
	}
	receipt := e.receipt()
	receipt.loaded = true
	receipt.Reused = true
	r.add(e, receipt)
}
