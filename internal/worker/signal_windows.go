package worker

import "os"

// outsideSignal finds none: on Windows a process that was ended looks like one that exited.
func outsideSignal(*os.ProcessState) string { return "" }
