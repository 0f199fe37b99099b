// Package seedtest gives property tests the same inputs on every run. Only tests import it.
package seedtest

import "flag"

// FixSeed is for the TestMain of a package whose tests use rapid. The flag -rapid.seed may still choose another seed.
func FixSeed() {
	err := flag.Set("rapid.seed", "1")
	if err != nil {
		panic(err)
	}
}
