// Ledger is a small program for the tests of Go's table of functions.
package main

type ledger struct{ total int }

//go:noinline
func (l *ledger) clone() *ledger { return &ledger{l.total} }

func main() {
	println(new(ledger).clone().total)
}
