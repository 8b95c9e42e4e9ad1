package calibrate

import "sync"

// A Tool stands for the name of one. 0 is unknown.
type Tool int32

// Tools numbers the names of tools. The zero value is ready for use. It is safe for concurrent use.
type Tools struct {
	mu      sync.Mutex
	numbers map[string]Tool
}

// Named returns the tool with a name, which is 0 for "".
func (t *Tools) Named(name string) Tool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.numbers == nil {
		t.numbers = map[string]Tool{}
	}
	if name != "" && t.numbers[name] == 0 {
		t.numbers[name] = Tool(len(t.numbers) + 1)
	}
	return t.numbers[name]
}

// names returns them by number.
func (t *Tools) names() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	names := make([]string, len(t.numbers)+1)
	for name, tool := range t.numbers {
		names[tool] = name
	}
	return names
}
