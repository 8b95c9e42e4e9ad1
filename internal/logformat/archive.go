package logformat

import (
	"archive/tar"
	"bytes"
	"fmt"
)

// refuseArchive returns an error if head, which has been unpacked, starts an archive.
// The logs in a tar file lie there as plain text, and would otherwise be read as one.
func refuseArchive(head []byte) error {
	kind := "zip"
	if !bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		kind = "tar"
		if _, err := tar.NewReader(bytes.NewReader(head)).Next(); err != nil {
			return nil //nolint:nilerr // The error says that it is no tar file.
		}
	}
	return fmt.Errorf("it is a %s archive; unpack it to have any logs in it read", kind)
}
