package app

import "tokay/model"

// naming is one state of a profile's names, with whatever has been worked out from it.
type naming struct {
	profile *model.Profile
	symbols model.Symbols
}

func newNaming(profile *model.Profile, symbols model.Symbols) *naming {
	return &naming{profile: profile, symbols: symbols}
}
