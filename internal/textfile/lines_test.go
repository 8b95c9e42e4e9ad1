package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLinesAroundTheEndOfABlockComeWholeAndKeepTheirNumbers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lines")
	for _, length := range []int{blockSize - 4, blockSize - 3, blockSize - 2, 3 * blockSize} {
		require.NoError(t, os.WriteFile(path, []byte("a\n"+strings.Repeat("x", length)+"\n\n bb\r\nbad"), 0o600))
		var lengths []int
		err := DecodeLines(path, func(line []byte) (int, error) {
			if string(line) == "bad" {
				return 0, errors.New("a fault")
			}
			return len(line), nil
		}, func(n int) error {
			lengths = append(lengths, n)
			return nil
		})
		assert.Equal(t, []int{1, length, 2}, lengths)
		assert.EqualError(t, err, path+":5: a fault")
	}
}
