package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/klauspost/compress/zip"

	"tokay/internal/model/load"
	"tokay/internal/pathname"
	"tokay/model/export"
)

// Job is one profile of a batch.
type Job struct {
	Input Input
	Err   error // why it was not written
	// Warnings are those of the profile.
	Warnings []string
	// Skipped is set if it turned out to be some other JSON file, which nobody named.
	Skipped bool

	output string
	found  bool   // in a folder or zip
	place  string // its absolute path, with a zip standing for a folder
}

// PlanBatch finds the profiles among files, folders and zips, and gives each an output under
// outDir: its path from the deepest folder that holds all the inputs.
func PlanBatch(inputs []Input, outDir string, format export.Format) []Job {
	plan := batchPlan{outDir: statPath(outDir)}
	var zips zipCache
	defer zips.close()
	for _, input := range inputs {
		plan.add(input, &zips)
	}
	profiles := profilesOf(plan.jobs)
	taken := map[string]int{}
	for i := range plan.jobs {
		job := &plan.jobs[i]
		if job.Err != nil {
			continue
		}
		// Inputs on different drives have no common folder.
		relative := strings.TrimPrefix(job.place, plan.base)
		relative = strings.TrimLeft(relative[len(filepath.VolumeName(relative)):], string(filepath.Separator))
		job.output = filepath.Join(outDir, outputName(relative, format, taken))
		if !filepath.IsLocal(relative) {
			job.Err = &FileError{job.Input.String(), errors.New("its name cannot be a file's on this system")}
		} else if profiles.roleOf(statPath(job.output)) != "" {
			job.Err = &FileError{job.Input.String(), errReplacesInput}
		}
	}
	return plan.jobs
}

var errReplacesInput = errors.New("its export would replace an input; choose another folder")

// profilesOf gathers the files that jobs read, with their sidecars.
func profilesOf(jobs []Job) inputFiles {
	var profiles inputFiles
	for _, job := range jobs {
		profiles.addProfile(job.Input)
	}
	return profiles
}

type batchPlan struct {
	outDir fs.FileInfo // nil if it does not exist yet
	base   string      // the deepest folder that holds every input so far
	jobs   []Job
	// empty holds the files of no size that were passed over, because nothing shows what they were to hold.
	empty []Input
}

func (p *batchPlan) add(input Input, zips *zipCache) {
	place := absolute(input.Path)
	if input.stdin != nil {
		place = absolute("stdin.json")
	}
	if info, err := os.Stat(input.Path); err == nil && info.IsDir() {
		p.widen(place)
		p.addFolder(input.Path)
		return
	}
	if isZipFolder(input, zips) {
		p.widen(memberPlace(input))
		p.addZip(input.Path, withSlashes(input.Member))
		return
	}
	if input.Member != "" {
		place = memberPlace(input)
	} else if p.addZip(input.Path, "") {
		p.widen(zipPlace(input.Path))
		return
	}
	p.widen(filepath.Dir(place))
	p.jobs = append(p.jobs, Job{Input: input, place: place})
}

// widen moves the base up until it holds dir.
func (p *batchPlan) widen(dir string) {
	if p.base == "" {
		p.base = dir
	}
	for p.base != filepath.Dir(p.base) {
		if inside, err := filepath.Rel(p.base, dir); err == nil && filepath.IsLocal(inside) {
			return
		}
		p.base = filepath.Dir(p.base)
	}
}

func (p *batchPlan) addFolder(root string) {
	// The separator makes the walk enter a root that is a symlink. The visitor never fails.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			p.jobs = append(p.jobs, Job{Input: Input{Path: name}, Err: &FileError{name, err}})
		case entry.IsDir():
			// The exports of an earlier run are no inputs.
			if p.isOutDir(name) && !p.isOutDir(root) {
				return fs.SkipDir
			}
		case isCompanion(filepath.ToSlash(name)) || p.addZip(name, ""):
		case holdsProfiles(name):
			p.jobs = append(p.jobs, Job{Input: Input{Path: name}, found: true, place: absolute(name)})
		case isEmptyFile(name):
			p.empty = append(p.empty, Input{Path: name})
		}
		return nil
	})
}

func isEmptyFile(name string) bool {
	info := statPath(name)
	return info != nil && info.Mode().IsRegular() && info.Size() == 0
}

func (p *batchPlan) isOutDir(path string) bool {
	return p.outDir != nil && os.SameFile(p.outDir, statPath(path))
}

// addZip adds the profiles below a folder of a zip, which is "" for all of it. It reports whether there are any.
func (p *batchPlan) addZip(name, folder string) bool {
	mayBeProfile := func(member *zip.File) bool { return load.NamedLikeProfile(member.Name) || sniff(member.Open) }
	members, _ := zipMembers(name, folder, mayBeProfile) // Any other file has none.
	for _, member := range members {
		p.jobs = append(p.jobs, Job{Input: member, found: true, place: memberPlace(member)})
	}
	if len(members) == 0 {
		return false
	}
	isEmpty := func(member *zip.File) bool {
		return member.UncompressedSize64 == 0 && !member.FileInfo().IsDir() && !load.NamedLikeProfile(member.Name)
	}
	empty, _ := zipMembers(name, folder, isEmpty) // The zip has just been read.
	p.empty = append(p.empty, empty...)
	return true
}

func zipPlace(name string) string { return absolute(strings.TrimSuffix(name, filepath.Ext(name))) }

// memberPlace roots a member's name in its zip, so that no ".." leads out of it.
func memberPlace(member Input) string {
	rooted := path.Clean("/" + withSlashes(member.Member))
	if runtime.GOOS == "windows" {
		rooted = pathname.PathForWindows(rooted)
	}
	return filepath.Join(zipPlace(member.Path), filepath.FromSlash(rooted))
}

// outputName gives a name the format's extension, with a profile staying compressed if it
// was. It numbers names that would collide, even on a file system that ignores case.
// The map holds each name that is taken, with the last number that was tried for it.
func outputName(relative string, format export.Format, taken map[string]int) string {
	stem := load.TrimExtensions(relative)
	extension := relative[len(stem):]
	switch {
	case format.Info().NeedsSource:
	case !format.Info().HoldsTree && isGzipName(relative):
		extension = format.Extension() + ".gz"
	default:
		extension = format.Extension()
	}
	name := stem + extension
	wanted := strings.ToLower(name)
	for taken[strings.ToLower(name)] > 0 {
		taken[wanted]++
		name = fmt.Sprintf("%s-%d%s", stem, taken[wanted], extension)
	}
	taken[strings.ToLower(name)] = 1
	return name
}
