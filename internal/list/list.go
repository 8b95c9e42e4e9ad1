// Package list has the operations on slices that the standard library lacks.
package list

import "slices"

// Filter returns, in a new slice, the items that pass a test.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns what convert makes of each item.
func Map[From, To any](items []From, convert func(From) To) (converted []To) {
	converted = slices.Grow(converted, len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Runs cuts items wherever their key changes.
func Runs[T any, Key comparable](items []T, key func(T) Key) (runs [][]T) {
	start := 0
	for i := range items {
		if i+1 == len(items) || key(items[i+1]) != key(items[i]) {
			runs = append(runs, items[start:i+1:i+1])
			start = i + 1
		}
	}
	return runs
}

// Groups puts items with the same key together, in the order in which the keys first occur.
func Groups[T any, Key comparable](items []T, key func(T) Key) (groups [][]T) {
	positions := map[Key]int{}
	for _, item := range items {
		at, seen := positions[key(item)]
		if !seen {
			at = len(groups)
			positions[key(item)] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}
