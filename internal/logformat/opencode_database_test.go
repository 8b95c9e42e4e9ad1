package logformat_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/study/listing"
)

// The columns of OpenCode's tables that matter here.
const (
	sessionColumns = "(id text PRIMARY KEY, parent_id text, directory text, revert text, time_updated integer)"
	tables1        = "CREATE TABLE session " + sessionColumns + `;
		CREATE TABLE message (id text, session_id text, time_created integer, data text);
		CREATE TABLE part (id text, message_id text, session_id text, data text);`
	messageTable2 = "CREATE TABLE session_message (id text, session_id text, type text, seq integer, time_created integer, data text);"
	tables2       = "CREATE TABLE session_v2 " + sessionColumns + ";" + messageTable2 + `
		CREATE TABLE session_part (message_id text, session_id text, ordinal integer, data text);
		CREATE TABLE blob (hash text, mime text, data blob);
		CREATE TABLE blob_ref (session_id text, hash text);
		CREATE TABLE kv (key text, value text, time_updated integer);`
)

// A testDatabase is held open, as by a running OpenCode, so what is stored lies in its write-ahead log.
type testDatabase struct {
	t    *testing.T
	path string
	db   *sql.DB
}

func newTestDatabase(t *testing.T, tables string) *testDatabase {
	path := filepath.Join(t.TempDir(), "opencode.db")
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	d := &testDatabase{t, path, db}
	d.exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;" + tables)
	return d
}

func (d *testDatabase) exec(statement string, args ...any) {
	d.t.Helper()
	_, err := d.db.Exec(statement, args...)
	require.NoError(d.t, err)
}

// storeSession adds an export's session to a table, as last changed at the time 10.
func (d *testDatabase) storeSession(table, id, export string) {
	d.exec("INSERT INTO "+table+` VALUES (?1, ?2 ->> '$.info.parentID',
		coalesce(?2 ->> '$.info.directory', ?2 ->> '$.info.location.directory'), ?2 -> '$.info.revert', 10)`, id, export)
}

// store1 and store2 divide an export into rows as OpenCode does, but insert them last to first.
func (d *testDatabase) store1(id, export string) {
	d.storeSession("session", id, export)
	d.exec(`INSERT INTO message SELECT value ->> '$.info.id', ?1, value ->> '$.info.time.created', json_remove(value -> 'info', '$.id')
		FROM json_each(?2, '$.messages') ORDER BY key DESC`, id, export)
	d.exec(`INSERT INTO part SELECT format('prt_%d_%d', m.key + 1, p.key), m.value ->> '$.info.id', ?1, json_remove(p.value, '$.id')
		FROM json_each(?2, '$.messages') m, json_each(m.value, '$.parts') p ORDER BY p.key DESC`, id, export)
}

func (d *testDatabase) store2(id, export string) {
	d.storeSession("session_v2", id, export)
	d.storeMessages2(id, export)
}

func (d *testDatabase) storeMessages2(id, export string) {
	d.exec(`INSERT INTO session_message SELECT value ->> 'id', ?1, value ->> 'type', 5 * key, value ->> '$.time.created', json_remove(value, '$.id', '$.type')
		FROM json_each(?2, '$.messages') ORDER BY key DESC`, id, export)
}

func findSources(t *testing.T, paths ...string) []corpus.Source {
	t.Helper()
	sources, err := corpus.Find(paths, nil)
	require.NoError(t, err)
	return sources
}

// read reads the session ses_1.
func (d *testDatabase) read() *corpus.File {
	d.t.Helper()
	sources := findSources(d.t, d.path+"#ses_1")
	require.Len(d.t, sources, 1)
	file, err := sources[0].Read()
	require.NoError(d.t, err)
	return file
}

// outlinesIn returns the name and the outline of each source.
func outlinesIn(t *testing.T, paths ...string) (outlines []string) {
	t.Helper()
	for _, source := range findSources(t, paths...) {
		file, err := source.Read()
		require.NoError(t, err)
		outlines = append(outlines, source.Name()+" "+outline(file))
	}
	return outlines
}

func TestOpenCodeDatabaseAgreesWithTheExport(t *testing.T) {
	for _, c := range openCodeSessions {
		export := openCodeExport(c.info, c.messages...)
		var d *testDatabase
		if strings.HasPrefix(c.name, "1:") {
			d = newTestDatabase(t, tables1)
			d.store1("ses_1", export)
		} else {
			d = newTestDatabase(t, tables2)
			d.store2("ses_1", export)
		}
		// Each message of the export is on the line of its position, so the lines agree too.
		want := read(t, export)
		got := d.read()
		assert.Equal(t, want.Transcript, got.Transcript, c.name)
		assert.Equal(t, want.LeftOut, got.LeftOut, c.name)
	}
}

func TestOpenCodeDatabaseAfterMigration(t *testing.T) {
	original := openCodeExport("", message1(1, user1, textPart("original")), message1(2, assistant1, textPart("ok")))
	copied := []string{prompt2(1, "copy"), reply2(2, textPart("ok"))}
	d := newTestDatabase(t, tables1+tables2)
	for _, id := range []string{"ses_copied", "ses_continued", "ses_deleted", "ses_later"} {
		d.store1(id, original)
	}
	d.store2("ses_copied", openCodeExport("", copied...))
	d.store2("ses_continued", openCodeExport("", append(copied, reply2(3, textPart("more")))...))
	d.store2("ses_new", openCodeExport("", prompt2(1, "new")))
	d.exec(`INSERT INTO kv VALUES ('migration.v1-v2', '{"phase":"sessions"}', 20)`)
	assert.Contains(t, outlinesIn(t, d.path), "opencode.db#ses_deleted original ok", "until the migration ends, it may only be waiting its turn")

	d.exec(`UPDATE kv SET value = '{"phase":"completed"}'; UPDATE session SET time_updated = 30 WHERE id = 'ses_later'`)
	assert.Equal(t, []string{
		"opencode.db#ses_continued copy ok more",
		"opencode.db#ses_copied original ok",
		"opencode.db#ses_later original ok",
		"opencode.db#ses_new new",
	}, outlinesIn(t, d.path))
}

func TestOpenCodeDatabaseWithOneSessionTableForBothVersions(t *testing.T) {
	d := newTestDatabase(t, tables1+messageTable2)
	d.store1("ses_1", openCodeExport("", message1(1, user1, textPart("one"))))
	d.storeMessages2("ses_1", openCodeExport("", reply2(2, textPart("written twice"))))
	early := openCodeExport("", prompt2(1, "two"))
	d.storeSession("session", "ses_2", early)
	d.storeMessages2("ses_2", early)
	assert.Equal(t, []string{"opencode.db#ses_1 one", "opencode.db#ses_2 two"}, outlinesIn(t, d.path))
}

func TestOpenCode2RowsThatLieApart(t *testing.T) {
	d := newTestDatabase(t, tables2)
	d.store2("ses_1", openCodeExport("",
		message2(1, "user", `"text":"go","files":[{"mime":"text/plain","name":"a","uri":"media:h"}]`), reply2(2, textPart("replaced"))))
	d.exec(`INSERT INTO blob VALUES ('h', 'text/plain', CAST('inside' AS blob)); INSERT INTO blob_ref VALUES ('ses_1', 'h')`)
	d.exec("INSERT INTO session_part VALUES ('msg_2', 'ses_1', 10, ?), ('msg_2', 'ses_1', 9, ?)", textPart("second"), textPart("first"))
	assert.Equal(t, "go host:~~Attached file: a~~inside first second", outline(d.read()))
}

func TestOpenCode2LeavesOutTheReplyBeingWritten(t *testing.T) {
	d := newTestDatabase(t, tables2)
	d.store2("ses_1", openCodeExport("", prompt2(1, "go"), reply2(2, textPart("crashed")), reply2(3, textPart("streaming"))))
	d.exec("UPDATE session_message SET data = json_remove(data, '$.time.completed')")
	assert.Equal(t, "go crashed", outline(d.read()))
}

func TestOpenCodeMalformedRowIsLocated(t *testing.T) {
	d := newTestDatabase(t, tables2)
	d.store2("ses_1", openCodeExport("", prompt2(1, "go"), prompt2(2, "lost"), prompt2(3, "on")))
	d.exec("UPDATE session_message SET data = substr(data, 1, 9) WHERE id = 'msg_2'")
	file := d.read()
	assert.Equal(t, "go on", outline(file))
	assert.Equal(t, []string{d.path + "#ses_1:2: the JSON is cut short"}, warnings(file))
}

func TestOpenCodeSessionsAsSources(t *testing.T) {
	d := newTestDatabase(t, tables2)
	d.store2("ses_long", openCodeExport("", prompt2(1, strings.Repeat("x", 5000))))
	d.store2("ses_short", openCodeExport("", prompt2(1, "go")))
	require.NoError(t, d.db.Close())
	folder := filepath.Join(t.TempDir(), "my logs #1")
	require.NoError(t, os.Rename(filepath.Dir(d.path), folder))
	path := filepath.Join(folder, "backup")
	require.NoError(t, os.Rename(filepath.Join(folder, "opencode.db"), path))

	sources := findSources(t, path+"#ses_short", path)
	require.Len(t, sources, 2)
	short := sources[0]
	long := sources[1]
	assert.Equal(t, []string{path + "#ses_short", path + "#ses_long"}, []string{short.Path, long.Path})
	assert.Equal(t, []string{"my logs #1", "my logs #1"}, []string{short.Folder, long.Folder})
	assert.Equal(t, []bool{true, false}, []bool{short.Named, long.Named})
	assert.Equal(t, int64(5000-len("go")), long.Size-short.Size)

	_, err := corpus.Find([]string{path + "#ses_other"}, nil)
	require.ErrorContains(t, err, path+` has no session "ses_other"`)

	// Nothing is read until it is asked for.
	require.NoError(t, os.Remove(path))
	_, err = long.Read()
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.ErrorContains(t, err, path+"#ses_long: ")
}

func TestOpenCodeDataFolder(t *testing.T) {
	d := newTestDatabase(t, tables1)
	export := openCodeExport("", message1(1, user1, textPart("go")))
	d.store1("ses_1", export)
	folder := filepath.Dir(d.path)
	require.FileExists(t, d.path+"-wal")
	// Each of these would be read as a transcript if it were read at all.
	for _, name := range []string{"auth.json", "log/a.log", "snapshot/p/objects/ab/c", "bin/rg", "tool-output/tool_1", "shell/p/a.out", "mine/log/saved.json"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(export), 0o600))
	}
	assert.Equal(t, []string{"saved.json go", "opencode.db#ses_1 go"}, outlinesIn(t, folder))

	everything, err := filepath.Glob(filepath.Join(folder, "*"))
	require.NoError(t, err)
	var readable []string
	for _, source := range findSources(t, everything...) {
		if _, err := source.Read(); err == nil {
			readable = append(readable, source.Name())
		} else {
			assert.ErrorIs(t, err, corpus.ErrNotTranscript)
		}
	}
	assert.Equal(t, []string{"saved.json", "opencode.db#ses_1"}, readable)
}

func TestOpenCodeIsAmongTheLogFolders(t *testing.T) {
	home := t.TempDir()
	usual := filepath.Join(home, ".local", "share", "opencode")
	chosen := filepath.Join(home, "data", "opencode")
	require.NoError(t, os.MkdirAll(usual, 0o700))
	require.NoError(t, os.MkdirAll(chosen, 0o700))
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_DATA_HOME", "")
	assert.Contains(t, corpus.LogFolders(), usual)
	t.Setenv("XDG_DATA_HOME", filepath.Dir(chosen))
	assert.Contains(t, corpus.LogFolders(), chosen)
	assert.NotContains(t, corpus.LogFolders(), usual)
}

func errorOfOnlySource(t *testing.T, path string) error {
	t.Helper()
	sources := findSources(t, path)
	require.Len(t, sources, 1)
	_, err := sources[0].Read()
	return err
}

func TestDatabasesWithNothingToRead(t *testing.T) {
	for _, tables := range []string{
		"CREATE TABLE session (id, expires); CREATE TABLE message (id, body)",
		// Reading this view would never end.
		messageTable2 + `CREATE VIEW session_v2 (id, parent_id, directory, revert) AS
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i, i, i, i FROM n`,
	} {
		other := newTestDatabase(t, tables)
		err := errorOfOnlySource(t, other.path)
		assert.ErrorIs(t, err, corpus.ErrNotTranscript)
		assert.ErrorContains(t, err, "an SQLite database without the tables of OpenCode")
	}
	assert.ErrorIs(t, errorOfOnlySource(t, newTestDatabase(t, tables2).path), corpus.ErrNoConversation)
}

func TestDamagedOpenCodeDatabase(t *testing.T) {
	d := newTestDatabase(t, tables2+"CREATE INDEX by_session ON session_message (session_id, seq);")
	for n := range 3 {
		// Each message fills most of a page.
		d.store2(fmt.Sprint("ses_", n), openCodeExport("", prompt2(1, fmt.Sprint("text", n, strings.Repeat("x", 3000)))))
	}
	require.NoError(t, d.db.Close())
	whole, err := os.ReadFile(d.path)
	require.NoError(t, err)

	for name, data := range map[string][]byte{"cut short": whole[:len(whole)/2], "without its start": whole[100:]} {
		require.NoError(t, os.WriteFile(d.path, data, 0o600))
		err := errorOfOnlySource(t, filepath.Dir(d.path))
		assert.ErrorContains(t, err, d.path+": the database is damaged", name)
		assert.NotErrorIs(t, err, corpus.ErrNotTranscript, name)
	}

	const pageSize = 4096
	page := bytes.Index(whole, []byte("text1")) / pageSize * pageSize
	clear(whole[page : page+pageSize])
	require.NoError(t, os.WriteFile(d.path, whole, 0o600))
	sources := findSources(t, d.path)
	require.Len(t, sources, 3)
	assert.Empty(t, listing.Describe(sources[0]).Skipped)
	assert.Contains(t, listing.Describe(sources[1]).Skipped, "the database is damaged")
	assert.Empty(t, listing.Describe(sources[2]).Skipped)
}
