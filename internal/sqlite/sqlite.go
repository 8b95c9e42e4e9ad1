// Package sqlite reads another program's SQLite database, which may be in use.
// It changes no file and creates none, so it also works in a read-only folder.
package sqlite

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	code "modernc.org/sqlite/lib"
)

// Header is how every SQLite database starts.
const Header = "SQLite format 3\x00"

// IsDatabase reports whether path is a regular file that starts as a database does.
// Do not call it while the database is being read: closing a file gives up all the locks that the process has on it.
func IsDatabase(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(Header))
	_, err = io.ReadFull(file, head)
	return err == nil && string(head) == Header
}

// IsAuxiliary reports whether path is one of the files that SQLite keeps beside a database.
func IsAuxiliary(path string) bool {
	for _, suffix := range []string{walSuffix, shmSuffix, "-journal"} {
		if database, found := strings.CutSuffix(path, suffix); found {
			return IsDatabase(database)
		}
	}
	return false
}

// A Database is safe for concurrent use. It holds its files open only while it is in use, and for a moment after.
type Database struct {
	path string

	mutex sync.Mutex
	// pool is nil until the first view. It was opened in the way that suits files.
	pool  *sql.DB
	files files
}

// New returns the database at path, and does not open it yet.
func New(path string) *Database { return &Database{path: path} }

// View calls read with the database as it is at one moment. If another program's writing
// gets in the way, it calls read again, so read must start afresh each time.
func (d *Database) View(read func(*Snapshot) error) error {
	const attempts, pause = 10, 20 * time.Millisecond
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for attempt := range attempts {
		time.Sleep(time.Duration(attempt) * pause)
		before, err := filesOf(d.path)
		if err != nil {
			return err
		}
		err = d.view(before, read)
		after, _ := filesOf(d.path) // If it has gone, the next attempt says so.
		if after == before && !isTemporary(err) {
			return describe(err)
		}
	}
	return errors.New("another program keeps the database busy; try again when it has finished")
}

func (d *Database) view(now files, read func(*Snapshot) error) error {
	if d.pool == nil || d.files != now {
		d.release()
		pool, err := now.open()
		if err != nil {
			return err
		}
		d.pool = pool
		d.files = now
	}
	tx, err := d.pool.Begin()
	if err != nil {
		return err
	}
	return cmp.Or(read(&Snapshot{tx}), tx.Rollback())
}

// Release closes the files at once. A later view opens them again.
func (d *Database) Release() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.release()
}

func (d *Database) release() {
	if d.pool != nil {
		_ = d.pool.Close() // Nothing was written, so nothing can be lost.
		d.pool = nil
	}
}

// resultCode returns SQLite's extended result code for err, or 0.
func resultCode(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code()
	}
	return 0
}

func primaryCode(err error) int { return resultCode(err) & 0xff }

// isTemporary reports whether err comes from another program's use of the database.
func isTemporary(err error) bool {
	switch resultCode(err) {
	case code.SQLITE_PROTOCOL, code.SQLITE_READONLY_RECOVERY, code.SQLITE_READONLY_CANTINIT:
		// The index of the write-ahead log is being changed, or waits for a writer to rebuild it.
		return true
	}
	return primaryCode(err) == code.SQLITE_BUSY
}

func describe(err error) error {
	switch primaryCode(err) {
	case code.SQLITE_CORRUPT, code.SQLITE_NOTADB:
		return fmt.Errorf("the database is damaged: %w; `sqlite3 FILE .recover` may save some of it", err)
	case code.SQLITE_CANTOPEN:
		return fmt.Errorf("%w; check that you may read it, and the -wal and -shm files beside it", err)
	}
	return err
}

// A Snapshot is a database at one moment. It is good until the function that was given it returns.
type Snapshot struct{ tx *sql.Tx }

// Each runs a query. For every row, it stores the values in columns and calls visit.
func (s *Snapshot) Each(query string, args, columns []any, visit func()) error {
	rows, err := s.tx.Query(query, args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = rows.Scan(columns...)
		if err == nil {
			visit()
		}
	}
	return cmp.Or(err, rows.Err(), rows.Close())
}

// Row runs a query and stores the values of its first row in columns. If there is no row, they stay as they are.
func (s *Snapshot) Row(query string, args []any, columns ...any) error {
	err := s.tx.QueryRow(query, args...).Scan(columns...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// Columns returns the set of all the columns of ordinary tables, each as "table.column".
// Views and virtual tables are left out, since reading one runs whatever the file says.
func (s *Snapshot) Columns() (map[string]bool, error) {
	const query = `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.rootpage > 0`
	columns := map[string]bool{}
	var column string
	err := s.Each(query, nil, []any{&column}, func() { columns[column] = true })
	return columns, err
}
