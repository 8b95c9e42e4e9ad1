package jev_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/jev"
)

func TestOnlyJevsOwnNamesAreJev(t *testing.T) {
	for _, name := range []string{"jev-1.14.0", "jev-latest", "typesafe/jev-1.13-20260917", "~typesafe/jev-latest", "typesafe-ai/jev"} {
		assert.True(t, jev.IsJev(name), name)
	}
	for _, name := range []string{"jev-7b", "jev-0.5b", "acme/jev", "jev-1.13-distilled.gguf", "jev-latest:q4", "typesafe/jev-router", "openjev", ""} {
		assert.False(t, jev.IsJev(name), name)
	}
}
