package sqlite_test

import (
	"bufio"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/sqlite"
)

const writerVariable = "SQLITE_TEST_WRITER"

// TestMain lets the test binary play the program that owns a database, since locks work only between processes.
func TestMain(m *testing.M) {
	if path := os.Getenv(writerVariable); path != "" {
		if err := write(path); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// write runs each line of standard input, and answers it with an empty line.
func write(path string) error {
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)&_pragma=synchronous(off)&_pragma=journal_mode(wal)")
	if err != nil {
		return err
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if _, err := db.Exec(lines.Text()); err != nil {
			return err
		}
		fmt.Println()
	}
	return db.Close()
}

type writer struct {
	process *exec.Cmd
	input   io.WriteCloser
	answers *bufio.Scanner
}

func startWriter(t *testing.T, path string) *writer {
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env = append(os.Environ(), writerVariable+"="+path)
	process.Stderr = os.Stderr
	input, err := process.StdinPipe()
	require.NoError(t, err)
	output, err := process.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() }) // The end of the test has killed it.
	return &writer{process, input, bufio.NewScanner(output)}
}

func (w *writer) run(statements string) bool {
	fmt.Fprintln(w.input, statements)
	return w.answers.Scan()
}

func (w *writer) quit(t *testing.T) {
	require.NoError(t, w.input.Close())
	require.NoError(t, w.process.Wait())
}

func (w *writer) crash(t *testing.T) {
	require.NoError(t, w.process.Process.Kill())
	require.Error(t, w.process.Wait())
}

// newDatabase starts a writer whose table has one row in the database itself, and one in the write-ahead log.
func newDatabase(t *testing.T) (path string, w *writer) {
	path = filepath.Join(t.TempDir(), "a.db")
	w = startWriter(t, path)
	require.True(t, w.run("CREATE TABLE t (n); INSERT INTO t VALUES (1); PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO t VALUES (2)"))
	return path, w
}

func count(t *testing.T, database *sqlite.Database) (rows int) {
	t.Helper()
	require.NoError(t, database.View(func(s *sqlite.Snapshot) error { return s.Row("SELECT count(*) FROM t", nil, &rows) }))
	return rows
}

// contents returns the bytes and the time of change of each file in a folder.
func contents(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		require.NoError(t, err)
		info, err := entry.Info()
		require.NoError(t, err)
		files[entry.Name()] = info.ModTime().String() + string(data)
	}
	return files
}

func TestReadingChangesNothing(t *testing.T) {
	for name, leave := range map[string]func(*testing.T, string, *writer){
		"in use":  func(*testing.T, string, *writer) {},
		"closed":  func(t *testing.T, _ string, w *writer) { w.quit(t) },
		"crashed": func(t *testing.T, _ string, w *writer) { w.crash(t) },
		"copied without the index": func(t *testing.T, path string, w *writer) {
			w.crash(t)
			require.NoError(t, os.Remove(path+"-shm"))
		},
		"with an empty log and no index": func(t *testing.T, path string, w *writer) {
			w.quit(t)
			require.NoError(t, os.WriteFile(path+"-wal", nil, 0o600))
		},
	} {
		for _, mode := range []os.FileMode{0o700, 0o500} {
			t.Run(fmt.Sprint(name, " ", mode), func(t *testing.T) {
				path, w := newDatabase(t)
				leave(t, path, w)
				folder := filepath.Dir(path)
				require.NoError(t, os.Chmod(folder, mode))
				defer func() { assert.NoError(t, os.Chmod(folder, 0o700)) }()

				before := contents(t, folder)
				database := sqlite.New(path)
				assert.Equal(t, 2, count(t, database))
				assert.Error(t, database.View(func(s *sqlite.Snapshot) error { return s.Row("DELETE FROM t", nil) }))
				database.Release()
				assert.Equal(t, before, contents(t, folder))
			})
		}
	}
}

func TestPaths(t *testing.T) {
	path, w := newDatabase(t)
	w.crash(t)
	name := "my logs #1 100% %41 é"
	if runtime.GOOS != "windows" {
		name += "?mode=rwc&a"
	}
	root := t.TempDir()
	require.NoError(t, os.Rename(filepath.Dir(path), filepath.Join(root, name)))
	t.Chdir(root)
	require.NoError(t, os.Symlink(filepath.Join(name, "a.db"), "link"))
	for _, path := range []string{filepath.Join(root, name, "a.db"), filepath.Join(name, "a.db"), "link"} {
		database := sqlite.New(path)
		assert.Equal(t, 2, count(t, database), path)
		database.Release()
	}
}

func TestAnEmptyDatabaseKeepsItsLog(t *testing.T) {
	path, w := newDatabase(t)
	w.crash(t)
	require.NoError(t, os.Truncate(path, 0))
	assert.EqualError(t, sqlite.New(path).View(func(*sqlite.Snapshot) error { return nil }), "the database is an empty file")
	assert.FileExists(t, path+"-wal")
}

func TestAWriterThatStartsDuringAView(t *testing.T) {
	path, w := newDatabase(t)
	w.quit(t)
	database := sqlite.New(path)
	defer database.Release()
	var counts []int
	require.NoError(t, database.View(func(s *sqlite.Snapshot) error {
		rows := 0
		err := s.Row("SELECT count(*) FROM t", nil, &rows)
		counts = append(counts, rows)
		if len(counts) == 1 {
			require.True(t, startWriter(t, path).run("INSERT INTO t VALUES (3)"))
		}
		return err
	}))
	assert.Equal(t, []int{2, 3}, counts)
}

func TestAViewIsOneMoment(t *testing.T) {
	path, w := newDatabase(t)
	database := sqlite.New(path)
	defer database.Release()
	var before, after int
	require.NoError(t, database.View(func(s *sqlite.Snapshot) error {
		require.NoError(t, s.Row("SELECT count(*) FROM t", nil, &before))
		require.True(t, w.run("INSERT INTO t VALUES (3); PRAGMA wal_checkpoint(PASSIVE)"), "the writer is not held up")
		return s.Row("SELECT count(*) FROM t", nil, &after)
	}))
	assert.Equal(t, []int{2, 2, 3}, []int{before, after, count(t, database)})
}
