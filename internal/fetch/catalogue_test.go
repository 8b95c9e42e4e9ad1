package fetch

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/textfile"
)

func catalogue(t *testing.T, sets ...Set) []Source {
	sources, err := Catalogue(sets...)
	require.NoError(t, err)
	return sources
}

func TestTheCatalogueIsWellFormed(t *testing.T) {
	assert.Equal(t, Amount{Files: 59, Bytes: 103_150_715}, Total(catalogue(t, Formats)))
	assert.Equal(t, Amount{Files: 189, Bytes: 428_172_199}, Total(catalogue(t, Sessions)))
	layouts := map[Set]string{Formats: `^[a-z-]+/[^.]+(\.[a-z]+)+\.gz$`, Sessions: `^sessions/[^/.]+/[^/.]+\.jsonl?\.zst$`}
	names := map[string]bool{}
	for _, source := range catalogue(t) {
		assert.Regexp(t, `^[0-9a-f]{40}$`, source.Commit, source.Repo)
		assert.NotEmpty(t, source.Licence, source.Repo)
		for _, file := range source.Files {
			assert.Regexp(t, layouts[source.Set], file.Name)
			assert.Equal(t, file.Masks == nil, file.Published == file.Masked, file.Name)
			names[file.Name] = true
		}
	}
	assert.Len(t, names, 248)
}

// The published files are not at hand, but each placeholder must lie where the masks put it.
func TestTheCatalogueDescribesTheReferenceCorpus(t *testing.T) {
	for _, source := range catalogue(t) {
		for _, file := range source.Files {
			data, err := textfile.Read(reference.Path(t, reference.Fetched(file.Name)))
			require.NoError(t, err)
			require.Len(t, data, file.Bytes, file.Name)
			require.Equal(t, file.Masked, hash(data), file.Name)
			for placeholder, offsets := range file.Masks {
				at := 0
				for _, offset := range offsets {
					at += offset
					require.Equal(t, placeholder, string(data[at:at+len(placeholder)]), "%s at %d", file.Name, at)
				}
			}
			file.mask(data)
			assert.Equal(t, file.Masked, hash(data), file.Name)
		}
	}
}

func TestTheSessionsPointWhereTheirManifestDoes(t *testing.T) {
	type original struct {
		Repo   string `json:"repo"`
		Commit string `json:"commit"`
		Path   string `json:"path"`
		SHA256 string `json:"sha256"`
	}
	type entry struct {
		File      string   `json:"file"`
		Licence   string   `json:"licence"`
		Copyright string   `json:"copyright"`
		Original  original `json:"original"`
	}
	var manifest struct {
		Files []entry `json:"files"`
	}
	require.NoError(t, json.Unmarshal(reference.Read(t, "sessions/manifest.json"), &manifest))
	var ours []entry
	for _, source := range catalogue(t, Sessions) {
		for _, file := range source.Files {
			name := strings.TrimPrefix(file.Name, "sessions/")
			ours = append(ours, entry{name, source.Licence, source.Copyright, original{source.Repo, source.Commit, file.Path, file.Published}})
		}
	}
	assert.ElementsMatch(t, manifest.Files, ours)
}

func TestAFolderThatHasTheFormatsLacksOnlyTheSessions(t *testing.T) {
	assert.Equal(t, catalogue(t, Sessions), Missing(reference.Path(t, "corpus"), catalogue(t)))
}
