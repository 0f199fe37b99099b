package unwind

import "tokay/model"

const wordSize = 8

// walker unwinds one sample after another.
type walker struct {
	binaries Binaries
}

// appendFrames adds a sample's frames, innermost first.
func (w *walker) appendFrames(frames []Frame, sample *Sample) []Frame {
	pc, known := sample.Registers.get(sample.Registers.arch.pc)
	if !known {
		return frames
	}
	return append(frames, Frame{Address: pc, Stop: model.StopNotUnwound})
}
