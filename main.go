// Tokay views and symbolicates profiles from Firefox, Chrome, perf and other profilers.
package main

import (
	"os"

	"tokay/app/cli"
)

// window stays nil in a build without cgo, which has the commands alone.
var window func(cli.WindowRequest) error

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.Stdio{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}, window))
}
