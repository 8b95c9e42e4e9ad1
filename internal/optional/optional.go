// Package optional reads values that may be missing.
package optional

// Value returns what p points to, or the zero value if p is nil.
func Value[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// Known returns the values that are not missing.
func Known[T any](all []*T) (values []T) {
	for _, p := range all {
		if p != nil {
			values = append(values, *p)
		}
	}
	return values
}
