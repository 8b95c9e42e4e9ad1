package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"modernc.org/sqlite"
)

// The write-ahead log has the latest changes, and the shared-memory file has its index and its locks.
const walSuffix, shmSuffix = "-wal", "-shm"

// An access is a way to open a database. SQLite's plain read-only mode would create the two
// files if they are missing, leave them behind, and write to the index.
type access int

const (
	// shared is for a database that has both files: a program is using it, or was stopped while it did.
	shared access = iota
	// unindexed is for one with a log and no index, such as a copy. The index is built in memory.
	unindexed
	// immutable is for one with no log.
	immutable
)

// files is the state of a database's files. A read is sound if that is the same after it as before.
type files struct {
	path   string
	access access
	// The stamps are zero for shared access, where SQLite's locks keep a read sound.
	database, wal stamp
}

type stamp struct{ size, modified int64 }

func stampOf(info os.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

func filesOf(path string) (files, error) {
	// The other files lie beside the database itself, and not beside a link to it.
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return files{}, err
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return files{}, err
	}
	database, err := os.Stat(path)
	if err != nil {
		return files{}, err
	}
	if database.Size() == 0 {
		// SQLite would delete the log of an empty database.
		return files{}, errors.New("the database is an empty file")
	}
	wal, err := os.Stat(path + walSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return files{path: path, access: immutable, database: stampOf(database)}, nil
	}
	if err != nil {
		return files{}, err
	}
	_, err = os.Stat(path + shmSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return files{path: path, access: unindexed, database: stampOf(database), wal: stampOf(wal)}, nil
	}
	return files{path: path, access: shared}, err
}

func (f files) open() (*sql.DB, error) {
	// Sorting in memory keeps the content out of temporary files.
	options := url.Values{"mode": {"ro"}, "_error_rc": {"1"}, "_pragma": {"busy_timeout(500)", "temp_store(memory)", "trusted_schema(off)"}}
	switch f.access {
	case shared:
		options.Set("readonly_shm", "1")
	case unindexed:
		options.Set("vfs", withoutLocks())
		options.Add("_pragma", "locking_mode(exclusive)")
	case immutable:
		options.Set("immutable", "1")
	}
	path := filepath.ToSlash(f.path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // It starts with a drive letter.
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}
	connector, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(logKeeper{connector})
	// Opening may read the whole log, so views that follow each other share a connection.
	pool.SetConnMaxIdleTime(time.Second)
	return pool, nil
}

// withoutLocks names SQLite's file layer that takes no locks.
func withoutLocks() string {
	if runtime.GOOS == "windows" {
		return "win32-none"
	}
	return "unix-none"
}

// A logKeeper makes connections that do not delete the write-ahead log when they close.
type logKeeper struct{ driver.Connector }

func (k logKeeper) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := k.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.(sqlite.FileControl).FileControlPersistWAL("main", 1); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
