package wrapper

import "os"

func lastResort() string { return os.Getenv("LOCALAPPDATA") }
