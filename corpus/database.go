package corpus

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/sqlite"
)

// isDatabase reports whether a file is to be opened as a database. One with OpenCode's
// name is, whatever it starts with, so that damage to it is reported. In a folder, only names
// that end in .db are looked at, which spares opening every log twice.
func isDatabase(file Source) bool {
	if logformat.IsOpenCodeDatabaseName(file.Path) {
		return true
	}
	return (file.Named || filepath.Ext(file.Path) == ".db") && sqlite.IsDatabase(file.Path)
}

// liesBesideDatabase reports whether path is a file or folder that goes with a database and holds no transcript.
func liesBesideDatabase(path string) bool {
	return logformat.IsOpenCodeOwnFile(path) || sqlite.IsAuxiliary(path)
}

// besideDatabase returns the source for such a path if the user names it, as a shell's wildcard may. It reads nothing.
func besideDatabase(path string) Source {
	return failing(Source{Path: path}, fmt.Errorf("%s: %w: it belongs with the database beside it", path, ErrNotTranscript))
}

func failing(source Source, err error) Source {
	source.Read = func() (*File, error) { return nil, err }
	return source
}

// addFile adds a file as it is or, if it is a database, a source for each of its sessions.
func addFile(file Source, add func(Source)) {
	if !isDatabase(file) {
		add(file)
		return
	}
	sessions, err := sessionSources(file, "")
	if err == nil && len(sessions) == 0 {
		err = fmt.Errorf("%s: %w: the database has no sessions", file.Path, ErrNoConversation)
	}
	if err != nil {
		add(failing(file, err))
	}
	for _, session := range sessions {
		add(session)
	}
}

// splitSessionPath divides DATABASE#SESSION-ID. The database's own path may hold the mark too.
func splitSessionPath(path string) (database, id string) {
	at := strings.LastIndex(path, logformat.SessionMark)
	if at < 0 {
		return path, ""
	}
	return path[:at], path[at+len(logformat.SessionMark):]
}

func isSessionPath(path string) bool {
	database, id := splitSessionPath(path)
	return id != "" && isDatabase(Source{Path: database, Named: true})
}

// namedSession returns the source for a path of the form DATABASE#SESSION-ID.
func namedSession(path string) (Source, error) {
	database, id := splitSessionPath(path)
	sessions, err := sessionSources(Source{Path: database, Folder: folderOf(database), Named: true}, id)
	if err != nil {
		return Source{}, err
	}
	if len(sessions) == 0 {
		return Source{}, fmt.Errorf("%s has no session %q; `jevbench corpus ls` lists those that it has", database, id)
	}
	return sessions[0], nil
}

// sessionSources returns the sessions of a database, or only the one with the given id if that is not empty.
func sessionSources(file Source, only string) ([]Source, error) {
	database := logformat.NewOpenCodeDatabase(file.Path)
	sessions, err := database.Sessions(only)
	if err != nil {
		return nil, err
	}
	sources := make([]Source, len(sessions))
	for i, session := range sessions {
		sources[i] = Source{
			Path:   file.Path + logformat.SessionMark + session.ID,
			Folder: file.Folder,
			// A database of many sessions is like a folder of many files.
			Named: file.Named && len(sessions) == 1,
			Size:  session.Size,
			Read:  func() (*File, error) { return fileOf(database.Read(session.ID)) },
		}
	}
	return sources, nil
}
