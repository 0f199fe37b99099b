// Package release holds the tests that keep Tokay compatible with its earlier releases. It has no other code.
//
// Each folder testdata/VERSION holds what that release exported, printed and stored. A folder is written once,
// by its release, and never changed. The tests use only the exported packages, as an outside program would.
// CONTRIBUTING.md says how to add a release.
package release
