package gecko

import (
	"regexp"
	"slices"

	"tokay/model"
)

// kernelLibrary matches the names under which profilers list the kernels of Linux, Windows and macOS,
// and their modules and drivers.
var kernelLibrary = regexp.MustCompile(`(?i)^(` +
	`\[(guest\.)?kernel.*|vmlinu[xz]([-.].*)?|.*\.ko(\.\w+)?|` +
	`ntoskrnl\.exe|ntkr\w+\.exe|.*\.sys|` +
	`kernel(\.release.*)?)$`)

// kernelTest returns a test of whether a stack's last frame is the kernel's, by its library or by its
// category. It returns nil if the profile has neither.
func (f *processedFrames) kernelTest() func(stack int32) bool {
	isKernel := make([]bool, len(f.libs.ids))
	for entry, lib := range f.libs.ids {
		isKernel[entry] = kernelLibrary.MatchString(f.profile.Libs[lib].Name)
	}
	category := slices.IndexFunc(f.profile.Categories, func(c model.Category) bool { return c.Name == "Kernel" })
	if category < 0 && !slices.Contains(isKernel, true) {
		return nil
	}
	categories := f.tables.frames.columns["category"]
	return func(stack int32) bool {
		frame := f.chains[f.ofStack[stack]].frame
		if entry := f.libOf[frame]; entry != model.None && isKernel[entry] {
			return true
		}
		return category >= 0 && categories.at(int(frame)) == float64(category)
	}
}
