package sqlite

import (
	"cmp"
	"database/sql"
	"errors"
)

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
