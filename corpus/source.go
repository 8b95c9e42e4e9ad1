package corpus

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/corpus/synth"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/textfile"
)

// A Source is a transcript that has not been read yet.
type Source struct {
	// Path is where it lies, as the user named it. It may be private.
	Path string
	// Folder is the name of the first folder that it lies in below the path
	// that the user named, or else of the one that it lies in. It may be private.
	Folder string
	// Named is set if the user named the file itself, not a folder around it.
	Named bool
	// Size is the file's size in bytes, or 0 if that is unknown.
	Size int64
	// Read reads it. An error names the path.
	Read func() (*File, error)

	// generated is zero for a file.
	generated synth.Options
}

// Name is the file's name without its folders. A folder of events goes by its conversation's.
func (s Source) Name() string {
	if name := filepath.Base(s.Path); name != logformat.EventsFolder {
		return name
	}
	return filepath.Base(filepath.Dir(s.Path))
}

// IsNamed reports whether a user who writes given means the file with this name.
// Its folders and any of its endings may be left out or in, and so may the # that names a session in it.
// What follows the # is enough alone. So is the hash that a saved run has in place of the name.
func IsNamed(name, given string) bool {
	given = filepath.Base(given)
	extends := func(long, short string) bool {
		return strings.HasPrefix(long, short+".") || strings.HasPrefix(long, short+"#")
	}
	if privacy.HasHidden(given) {
		name = privacy.Name(name)
	}
	return name == given || extends(name, given) || extends(given, name) || strings.HasSuffix(name, "#"+given)
}

// Find lists the files at paths, and those in any folder among them, in a fixed
// order. The path "-" stands for stdin. OpenCode's database gives a source for each
// session, whose path is DATABASE#SESSION-ID; such a path may also be among paths.
func Find(paths []string, stdin io.Reader) ([]Source, error) {
	var sources []Source
	seen := map[string]bool{}
	opener := &logformat.Opener{}
	add := func(source Source) {
		if key := filepath.Clean(source.Path); !seen[key] {
			seen[key] = true
			sources = append(sources, source)
		}
	}
	for _, path := range paths {
		if path == "-" {
			add(Source{Path: "stdin", Named: true, Read: func() (*File, error) { return Read(stdin, "stdin") }})
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil && isSessionPath(path):
			source, err := namedSession(path)
			if err != nil {
				return nil, err
			}
			add(source)
		case err != nil:
			return nil, textfile.PathError(path, err)
		case liesBesideDatabase(path):
			add(besideDatabase(path))
		case info.IsDir():
			walk(path, opener, add)
		default:
			source := fileSource(path, info.Size(), opener)
			source.Named = true
			addFile(source, add)
		}
	}
	return sources, nil
}

// walk adds the regular files under root. Links to files are followed; links
// to folders are not, so there can be no loop.
func walk(root string, opener *logformat.Opener, add func(Source)) {
	// The walk itself cannot fail: each fault becomes a source that reports it.
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		if err == nil && entry.IsDir() {
			if entry.Name() == ".git" || entry.Name() == "node_modules" || logformat.IsEventCache(path) || liesBesideDatabase(path) {
				return fs.SkipDir
			}
			if names := logformat.EventFiles(path); names != nil {
				source := fileSource(path, 0, opener)
				source.Read = func() (*File, error) { return fileOf(logformat.ReadEvents(path, names)) }
				add(source)
				return fs.SkipDir
			}
			return nil
		}
		if liesBesideDatabase(path) {
			return nil
		}
		var info fs.FileInfo
		if err == nil {
			info, err = os.Stat(path)
		}
		if err != nil {
			add(failing(Source{Path: path}, textfile.PathError(path, err)))
		} else if info.Mode().IsRegular() {
			source := fileSource(path, info.Size(), opener)
			if first, _, below := strings.Cut(name, "/"); below {
				source.Folder = first
			}
			addFile(source, add)
		}
		return nil
	})
}

// folderOf returns the name of the folder that a file lies in.
func folderOf(path string) string {
	// Without a working directory the folder has no name, which does no harm.
	whole, _ := filepath.Abs(path)
	return filepath.Base(filepath.Dir(whole))
}

func fileSource(path string, size int64, opener *logformat.Opener) Source {
	return Source{Path: path, Folder: folderOf(path), Size: size, Read: func() (*File, error) {
		return fileOf(opener.Open(path))
	}}
}

// LogFolders returns the folders on this machine in which an agent keeps logs that we can read.
func LogFolders() (folders []string) {
	home, _ := os.UserHomeDir() // Without one, only the variables say where to look.
	for _, agent := range [][3]string{
		{"CLAUDE_CONFIG_DIR", ".claude", "projects"}, {"CODEX_HOME", ".codex", "sessions"},
		{"", ".pi", "agent/sessions"}, {"", ".gemini", "tmp"}, {"", ".openhands", "conversations"},
		{"XDG_DATA_HOME", ".local/share", "opencode"}, {"COPILOT_HOME", ".copilot", "session-state"},
		{"CLINE_DIR", ".cline", "data/sessions"}, {"CLINE_DIR", ".cline", "data/tasks"},
	} {
		folders = append(folders, filepath.Join(cmp.Or(os.Getenv(agent[0]), filepath.Join(home, agent[1])), agent[2]))
	}
	if config, err := os.UserConfigDir(); err == nil {
		// Cline's extension for VS Code keeps its tasks here.
		folders = append(folders, filepath.Join(config, "Code/User/globalStorage/saoudrizwan.claude-dev/tasks"))
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		info, err := os.Stat(folder)
		return err != nil || !info.IsDir()
	})
}

// BuiltInSize is the number of transcripts in the built-in corpus.
const BuiltInSize = 24

var builtIn = synth.Options{Seed: 1}

// BuiltIn returns the corpus that is used when none is named.
func BuiltIn() []Source { return Synthetic(builtIn, BuiltInSize) }

// FindOrBuiltIn is [Find] or, with no paths, [BuiltIn].
func FindOrBuiltIn(paths []string, stdin io.Reader) ([]Source, error) {
	if len(paths) == 0 {
		return BuiltIn(), nil
	}
	return Find(paths, stdin)
}

// IsBuiltIn reports whether sources are those of [BuiltIn].
func IsBuiltIn(sources []Source) bool {
	return slices.EqualFunc(sources, BuiltIn(), func(a, b Source) bool { return a.Path == b.Path && a.generated == b.generated })
}

// Synthetic returns n generated transcripts.
func Synthetic(opts synth.Options, n int) []Source {
	sources := make([]Source, n)
	for i := range sources {
		sources[i] = Source{Path: synth.Name(i) + ".json", generated: opts, Read: func() (*File, error) {
			return &File{Transcript: *synth.Generate(opts, i)}, nil
		}}
	}
	return sources
}
