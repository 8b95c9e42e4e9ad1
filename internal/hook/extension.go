package hook

import (
	_ "embed"
	"errors"
	"strings"

	"github.com/tailscale/hujson"
)

//go:embed extension.mjs
var extension string

// extensionStart opens every version of the extension.
const extensionStart = "// jevbench's extension for Pi."

// An extensionEditor writes the extension through which Pi runs the hook. The whole file is ours.
type extensionEditor struct{}

func (extensionEditor) add(_ *Host, text, program string) (addition, error) {
	isOurs := strings.HasPrefix(text, extensionStart)
	if text != "" && !isOurs {
		return addition{}, errors.New("jevbench did not write this, so give it another name first")
	}
	withProgram := strings.Replace(extension, `program = "jevbench"`, "program = "+string(hujson.String(program)), 1)
	return addition{text: withProgram, isUpdate: isOurs}, nil
}

func (extensionEditor) remove(_ *Host, text string, _ undoRecord) (string, error) {
	if strings.HasPrefix(text, extensionStart) {
		return "", nil
	}
	return text, nil
}
