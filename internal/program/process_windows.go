package program

import "os"

// isReadable cannot look into a pipe here, so an extra line is found only when the program is finished.
func isReadable(*os.File) bool { return false }
