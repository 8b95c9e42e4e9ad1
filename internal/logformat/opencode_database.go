package logformat

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/sqlite"
	"github.com/jevbench/jevbench/internal/textfile"
)

// An OpenCodeDatabase is the SQLite file in which OpenCode 1 or 2 keeps all its sessions. It is safe for concurrent use.
type OpenCodeDatabase struct {
	path     string
	database *sqlite.Database
}

// A StoredSession is one session of a database.
type StoredSession struct {
	ID string
	// Size is that of its messages, in bytes.
	Size int64
}

// NewOpenCodeDatabase returns the database at path, and does not open it yet.
func NewOpenCodeDatabase(path string) *OpenCodeDatabase {
	return &OpenCodeDatabase{path: path, database: sqlite.New(path)}
}

// view calls read with the database's tables as they are at one moment.
func (d *OpenCodeDatabase) view(read func(*openCodeTables) error) error {
	return d.database.View(func(snapshot *sqlite.Snapshot) error {
		columns, err := snapshot.Columns()
		if err != nil {
			return err
		}
		tables := &openCodeTables{Snapshot: snapshot, columns: columns}
		if !tables.hasVersion1() && !tables.hasVersion2() {
			return fmt.Errorf("%w: an SQLite database without the tables of OpenCode 1 or 2", ErrNotTranscript)
		}
		return read(tables)
	})
}

// Sessions lists the sessions in the order of their ids, or only the one with the given id if that is not empty.
// The error for another program's database wraps [ErrNotTranscript].
func (d *OpenCodeDatabase) Sessions(only string) (sessions []StoredSession, err error) {
	defer d.database.Release()
	err = d.view(func(tables *openCodeTables) error {
		ids, err := tables.sessionIDs()
		if err != nil {
			return err
		}
		sessions = nil
		for _, id := range ids {
			if only == "" || id == only {
				// A damaged session must not hide the others. Reading it gives the error.
				_, size, _ := tables.locate(id)
				sessions = append(sessions, StoredSession{ID: id, Size: size})
			}
		}
		return nil
	})
	if err != nil {
		return nil, textfile.PathError(d.path, err)
	}
	return sessions, nil
}

// SessionMark stands between the path of a database and the id of one of its sessions.
const SessionMark = "#"

// Read reads one session. It counts each message as a line.
func (d *OpenCodeDatabase) Read(id string) (*File, error) {
	f := newFile(d.path + SessionMark + id)
	var rows *openCodeRows
	err := d.view(func(tables *openCodeTables) (err error) {
		rows, err = tables.rows(id)
		return err
	})
	if err != nil {
		return nil, textfile.PathError(f.Name, err)
	}
	s := newSession(f, openCode)
	if rows.version == 1 {
		readOpenCode1(s, &rows.info, rows.messages1(f))
	} else {
		readOpenCode2(s, &rows.info, rows.messages2(f))
	}
	s.end()
	return f.finish(nil)
}

// databaseError is the error for a database that has reached us as a stream of bytes.
func databaseError(path string) error {
	const advice = "name the database itself, not packed and not through a pipe"
	if IsOpenCodeDatabaseName(path) {
		return errors.New("OpenCode's database cannot be read this way; " + advice)
	}
	return fmt.Errorf("%w, but an SQLite database; if it is OpenCode's, %s", ErrNotTranscript, advice)
}

// IsOpenCodeDatabaseName reports whether a file is named as OpenCode names its database:
// opencode.db, or opencode-CHANNEL.db for a build that is not a release.
func IsOpenCodeDatabaseName(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "opencode") && strings.HasSuffix(name, ".db")
}

// openCodeOwnFiles are the other things in OpenCode's data folder. Some hold keys, and some a copy of a whole project.
var openCodeOwnFiles = []string{
	"auth.json", "mcp-auth.json", "artifacts", "bin", "log", "plans", "repos", "shell", "snapshot", "storage", "tool-output", "worktree",
}

// IsOpenCodeOwnFile reports whether path is a file or folder that OpenCode keeps beside its database.
func IsOpenCodeOwnFile(path string) bool {
	path = filepath.Clean(path)
	if !slices.Contains(openCodeOwnFiles, filepath.Base(path)) {
		return false
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // A folder that cannot be listed is not known to be OpenCode's.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return IsOpenCodeDatabaseName(entry.Name()) })
}
